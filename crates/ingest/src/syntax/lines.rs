use std::io::BufRead;
use std::path::Path;

use crate::error::Place;
use crate::input::{Text, read_problem};
use crate::{Error, Problem, limits};

/// Numbered lines of UTF-8, of bounded length, that end with LF, CRLF or CR.
pub struct Lines<'a> {
    text: Text,
    place: Place<'a>,
    line: Vec<u8>,
}

impl<'a> Lines<'a> {
    pub fn new(text: Text, file: &'a Path) -> Self {
        Self { text, place: Place { file, line: 0 }, line: Vec::new() }
    }

    /// The next line with its ending, which is supplied if the file stops without one.
    pub fn next(&mut self) -> Result<Option<(Place<'a>, &str)>, Error> {
        self.place.line += 1;
        self.fill().map_err(|problem| self.place.error(problem))?;
        self.current()
    }

    fn current(&self) -> Result<Option<(Place<'a>, &str)>, Error> {
        let line = str::from_utf8(&self.line).map_err(|_| self.place.error(Problem::NotUtf8))?;
        Ok((!line.is_empty()).then_some((self.place, line)))
    }

    /// The next line that is not blank, cut at tabs, which no quotes can hide.
    pub fn next_tabbed(&mut self, least: usize) -> Result<Option<(Place<'a>, Vec<&str>)>, Error> {
        while self.next()?.is_some_and(|(_, line)| line.trim().is_empty()) {}
        let Some((place, line)) = self.current()? else { return Ok(None) };
        let cells: Vec<&str> = line.splitn(limits::COLUMNS, '\t').map(str::trim).collect();
        if cells.len() < least {
            return Err(place.error(Problem::TabCount { expected: least, found: cells.len() }));
        }
        Ok(Some((place, cells)))
    }

    fn fill(&mut self) -> Result<(), Problem> {
        self.line.clear();
        loop {
            let buffer = self.text.fill_buf().map_err(read_problem)?;
            let after_return = self.line.last() == Some(&b'\r');
            let taken = match buffer.first() {
                Some(b'\n') => 1,
                _ if after_return => return Ok(()),
                Some(_) => memchr::memchr2(b'\n', b'\r', buffer).map_or(buffer.len(), |end| end + 1),
                None => {
                    self.line.extend((!self.line.is_empty()).then_some(b'\n'));
                    return Ok(());
                }
            };
            self.line.extend_from_slice(&buffer[..taken]);
            self.text.consume(taken);
            if self.line.len() > limits::RECORD_BYTES {
                return Err(Problem::TooLong(limits::RECORD_BYTES));
            }
            if self.line.last() == Some(&b'\n') {
                return Ok(());
            }
        }
    }
}
