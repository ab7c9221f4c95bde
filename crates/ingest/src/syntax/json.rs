//! JSON objects one at a time, whether they are a line each, spread over lines, or in an array.

use std::borrow::Cow;
use std::fmt;
use std::io::BufRead;
use std::path::Path;

use serde::{Deserialize, Deserializer, de};
use serde_json::value::RawValue;

use crate::error::Place;
use crate::input::{Text, read_problem};
use crate::{Error, Problem, limits};

/// A JSON string, borrowed unless it has escapes.
#[derive(Deserialize)]
pub struct Str<'a>(#[serde(borrow)] pub Cow<'a, str>);

/// An object's fields in order, with their values unparsed so that a long integer keeps its digits.
pub struct Object<'a>(pub Vec<(Str<'a>, &'a RawValue)>);

/// Finds where each object ends, so that a huge array is never held whole.
pub struct Objects<'a> {
    text: Text,
    place: Place<'a>,
    in_array: bool,
    object: Vec<u8>,
    most_bytes: usize,
}

impl<'a> Objects<'a> {
    pub fn new(text: Text, file: &'a Path, most_bytes: usize) -> Self {
        Self { text, place: Place { file, line: 1 }, in_array: false, object: Vec::new(), most_bytes }
    }

    pub fn next(&mut self) -> Result<Option<(Place<'a>, Object<'_>)>, Error> {
        let Some((place, json)) = self.next_text()? else { return Ok(None) };
        Ok(Some((place, serde_json::from_str(json).map_err(|error| place.error(problem(&error)))?)))
    }

    /// The next object's text, whose syntax has not been checked.
    pub fn next_text(&mut self) -> Result<Option<(Place<'a>, &str)>, Error> {
        if !self.skip_to_object().map_err(|problem| self.place.error(problem))? {
            return Ok(None);
        }
        let start = self.place;
        self.take_object().map_err(|problem| start.error(problem))?;
        self.place.line += memchr::memchr_iter(b'\n', &self.object).count() as u64;
        let json = str::from_utf8(&self.object).map_err(|_| start.error(Problem::NotUtf8))?;
        Ok(Some((start, json)))
    }

    fn skip_to_object(&mut self) -> Result<bool, Problem> {
        loop {
            let buffer = self.text.fill_buf().map_err(read_problem)?;
            match (buffer.first(), self.in_array) {
                (Some(b'{'), _) => return Ok(true),
                (None, false) => return Ok(false),
                (None, true) => return Err(Problem::Json("the file ends before its array does".into())),
                (Some(b'['), false) | (Some(b']'), true) => self.in_array = !self.in_array,
                (Some(b'\n'), _) => self.place.line += 1,
                (Some(b' ' | b'\t' | b'\r' | b','), _) => {}
                (Some(_), _) => {
                    let rest = String::from_utf8_lossy(buffer);
                    return Err(Problem::unexpected(
                        "a JSON object",
                        rest.lines().next().unwrap_or_default(),
                    ));
                }
            }
            self.text.consume(1);
        }
    }

    fn take_object(&mut self) -> Result<(), Problem> {
        let mut scanner = Scanner::default();
        self.object.clear();
        loop {
            let buffer = self.text.fill_buf().map_err(read_problem)?;
            let end = scanner.find_end(buffer)?;
            let taken = end.unwrap_or(buffer.len());
            self.object.extend_from_slice(&buffer[..taken]);
            self.text.consume(taken);
            if self.object.len() > self.most_bytes {
                // An object left open runs on through those after it; then the syntax is the real fault.
                let syntax = serde_json::from_slice::<de::IgnoredAny>(&self.object).err();
                return Err(syntax
                    .filter(|error| error.is_syntax())
                    .map_or(Problem::TooLong(self.most_bytes), |e| problem(&e)));
            }
            if end.is_some() || taken == 0 {
                return Ok(());
            }
        }
    }
}

#[derive(Default)]
struct Scanner {
    depth: usize,
    in_string: bool,
    escaped: bool,
}

impl Scanner {
    /// How many of these bytes complete the object, if they do.
    fn find_end(&mut self, bytes: &[u8]) -> Result<Option<usize>, Problem> {
        for (index, byte) in bytes.iter().enumerate() {
            match byte {
                _ if self.escaped => self.escaped = false,
                b'"' => self.in_string = !self.in_string,
                b'\\' => self.escaped = true,
                // No string holds a raw line break, so stop and let the parser say so.
                b'\n' if self.in_string => return Ok(Some(index + 1)),
                _ if self.in_string => {}
                b'{' | b'[' if self.depth == limits::NESTING => return Err(Problem::TooDeep),
                b'{' | b'[' => self.depth += 1,
                b'}' | b']' if self.depth == 1 => return Ok(Some(index + 1)),
                b'}' | b']' => self.depth -= 1,
                _ => {}
            }
        }
        Ok(None)
    }
}

/// The parser's complaint without its position, which counts from the record and not from the file.
pub fn problem(error: &serde_json::Error) -> Problem {
    let message = error.to_string();
    let complaint = message.rsplit_once(" at line ").map_or(&*message, |(complaint, _)| complaint);
    Problem::Json(complaint.chars().take(200).collect())
}

impl<'de> Deserialize<'de> for Object<'de> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(Object(Vec::new()))
    }
}

impl<'de> de::Visitor<'de> for Object<'de> {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an object")
    }

    fn visit_map<A: de::MapAccess<'de>>(mut self, mut map: A) -> Result<Self, A::Error> {
        while let Some(entry) = map.next_entry()? {
            if self.0.len() == limits::COLUMNS {
                return Err(de::Error::custom(Problem::TooWide));
            }
            self.0.push(entry);
        }
        Ok(self)
    }
}
