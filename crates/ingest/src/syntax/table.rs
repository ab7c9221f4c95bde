use std::ops::Range;

use csv_core::ReadFieldResult;

use super::Lines;
use crate::error::Place;
use crate::{Error, Problem, limits};

/// The cells of one row.
#[derive(Default)]
pub struct Cells {
    text: String,
    spans: Vec<Range<usize>>,
}

impl Cells {
    pub fn len(&self) -> usize {
        self.spans.len()
    }

    pub fn get(&self, column: usize) -> Option<&str> {
        self.spans.get(column).map(|span| &self.text[span.clone()])
    }

    pub fn iter(&self) -> impl Iterator<Item = &str> {
        self.spans.iter().map(|span| &self.text[span.clone()])
    }

    fn clear(&mut self) {
        self.text.clear();
        self.spans.clear();
    }

    /// Ends a cell, which is the text added since the one before.
    fn end_cell(&mut self) -> Result<(), Problem> {
        self.spans.push(self.spans.last().map_or(0, |span| span.end)..self.text.len());
        if self.spans.len() > limits::COLUMNS { Err(Problem::TooWide) } else { Ok(()) }
    }
}

/// Cuts delimited text into cells.
///
/// It feeds the CSV parser one cell at a time in order to see the quotes: space outside them is padding,
/// space inside them is text, and one left open is an error instead of swallowing the rows after it.
pub struct Splitter {
    delimiter: u8,
    parser: csv_core::Reader,
    unquoted: Vec<u8>,
    in_quotes: bool,
}

impl Splitter {
    pub fn new(delimiter: u8) -> Self {
        let parser = csv_core::ReaderBuilder::new().delimiter(delimiter).build();
        Self { delimiter, parser, unquoted: Vec::new(), in_quotes: false }
    }

    /// The cells of a line, if it is a whole row.
    pub fn split(mut self, line: &str) -> Option<Cells> {
        let mut cells = Cells::default();
        (self.feed(line, &mut cells).is_ok() && !self.in_quotes).then_some(cells)
    }

    /// Fills `cells` with the next row that is not empty, and says where it starts.
    pub fn next_row<'a>(
        &mut self,
        lines: &mut Lines<'a>,
        cells: &mut Cells,
    ) -> Result<Option<Place<'a>>, Error> {
        let mut start = None;
        cells.clear();
        while let Some((place, line)) = lines.next()? {
            let row = *start.get_or_insert(place);
            self.feed(line, cells).map_err(|problem| row.error(problem))?;
            if self.in_quotes {
                continue;
            }
            if !cells.text.is_empty() {
                return Ok(start);
            }
            start = None;
            cells.clear();
        }
        start.map_or(Ok(None), |row| Err(row.error(Problem::UnclosedQuote)))
    }

    fn feed(&mut self, line: &str, cells: &mut Cells) -> Result<(), Problem> {
        let mut rest = line;
        while !rest.is_empty() {
            let padded = rest.trim_start_matches(' ');
            rest = if self.in_quotes {
                self.quoted_cell(rest, cells)?
            } else if padded.starts_with('"') {
                self.quoted_cell(padded, cells)?
            } else {
                let end = rest.bytes().position(|byte| byte == self.delimiter);
                let (cell, after) = end.map_or((rest, ""), |end| (&rest[..end], &rest[end + 1..]));
                cells.text.push_str(cell.trim());
                cells.end_cell()?;
                after
            };
        }
        if cells.text.len() > limits::RECORD_BYTES {
            Err(Problem::TooLong(limits::RECORD_BYTES))
        } else {
            Ok(())
        }
    }

    /// Takes a quoted cell, or as much of it as is on this line, and returns the rest of the line.
    fn quoted_cell<'t>(&mut self, text: &'t str, cells: &mut Cells) -> Result<&'t str, Problem> {
        self.unquoted.resize(self.unquoted.len().max(text.len()), 0);
        let (outcome, read, written) = self.parser.read_field(text.as_bytes(), &mut self.unquoted);
        let cell = str::from_utf8(&self.unquoted[..written]).map_err(|_| Problem::NotUtf8)?;
        let ReadFieldResult::Field { record_end } = outcome else {
            self.in_quotes = true;
            cells.text.push_str(cell);
            return Ok("");
        };
        let marks = if std::mem::take(&mut self.in_quotes) { 1 } else { 2 };
        let padded = &text[..read - 1];
        let quoted = padded.trim_end_matches(' ');
        // The parser forgives a quote that is neither doubled nor at an end, but it shows in the count.
        let count = |text: &str| text.matches('"').count();
        if !quoted.ends_with('"') || count(quoted) != marks + 2 * count(cell) {
            return Err(Problem::UnclosedQuote);
        }
        cells.text.push_str(&cell[..cell.len() - (padded.len() - quoted.len())]);
        cells.end_cell()?;
        Ok(if record_end { "" } else { &text[read..] })
    }
}
