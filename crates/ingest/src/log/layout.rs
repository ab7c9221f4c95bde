//! What a file holds and how it is laid out, judged from its first lines.

use std::io::BufRead;
use std::path::Path;

use super::field::{ColumnMap, Field};
use crate::error::{InFile, Place, excerpt};
use crate::input::{self, read_problem};
use crate::syntax::json::Objects;
use crate::syntax::{Lines, Splitter};
use crate::{Error, Options, Problem, Progress, limits};

const DELIMITERS: [u8; 4] = *b",;\t|";
const XML_STARTS: [&str; 4] = ["<?xml", "<rss", "<feed", "<opml"];

/// Losing one of these fields would spoil a log, so a column that sounds like it is not passed over.
const LOOKALIKES: [(Field, &[&str]); 2] = [
    (Field::Time, &["time", "date", "时间", "日期"]),
    (Field::Reader, &["user", "reader", "visitor", "用户", "读者"]),
];

/// What a file's rows are, in the order in which files are read.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Content {
    Articles,
    Events,
    States,
}

impl Content {
    fn fields(self) -> &'static [Field] {
        match self {
            Self::Articles => Field::OF_ARTICLE,
            Self::Events => Field::OF_EVENT,
            Self::States => Field::OF_STATE,
        }
    }

    fn of(names: &[String], map: &ColumnMap) -> Option<Self> {
        let has = |field| names.iter().any(|name| map.holds(name, field));
        let happened = [Field::Reader, Field::Time, Field::Kind].into_iter().any(has);
        if has(Field::Article) && (happened || !has(Field::Id)) {
            Some(Self::Events)
        } else if has(Field::Id) && !has(Field::Reader) {
            Some(Self::Articles)
        } else {
            Field::OF_STATE.iter().copied().all(has).then_some(Self::States)
        }
    }
}

/// The position of each field among a table's columns or an object's keys.
pub struct Columns {
    pub names: Vec<String>,
    positions: [Option<usize>; Field::ALL.len()],
}

impl Columns {
    pub fn new(names: Vec<String>, content: Content, map: &ColumnMap, place: Place) -> Result<Self, Error> {
        let mut positions = [None; Field::ALL.len()];
        for &field in content.fields() {
            let mut holders = (0..names.len()).filter(|&column| map.holds(&names[column], field));
            let column = holders.next();
            // An `id` that is mapped to the reader or the article is not the event's own as well.
            let is_taken = field == Field::EventId && positions.contains(&column);
            positions[field as usize] = column.filter(|_| !is_taken);
            if let Some(second) = holders.next() {
                return Err(place.field_error(&names[second], Problem::Repeated));
            }
        }
        Ok(Self { names, positions })
    }

    pub fn position(&self, field: Field) -> Option<usize> {
        self.positions[field as usize]
    }

    pub fn ignored(&self) -> impl Iterator<Item = &str> {
        let unused = (0..self.names.len()).filter(|&column| !self.positions.contains(&Some(column)));
        unused.map(|column| self.names[column].as_str()).filter(|name| !name.is_empty())
    }

    fn check_lookalikes(&self, place: Place) -> Result<(), Error> {
        for (field, hints) in LOOKALIKES.into_iter().filter(|(field, _)| self.position(*field).is_none()) {
            let sounds_alike = |name: &&str| hints.iter().any(|hint| name.to_lowercase().contains(hint));
            if let Some(name) = self.ignored().find(sounds_alike) {
                return Err(place.field_error(field.name(), Problem::UnmappedColumn(excerpt(name))));
            }
        }
        Ok(())
    }
}

/// A file of rows.
pub struct Layout {
    pub content: Content,
    /// A table's header, or the keys of the first JSON object.
    pub columns: Columns,
    /// The line of the header.
    pub line: u64,
    /// Absent for JSON.
    pub delimiter: Option<u8>,
}

impl Layout {
    /// `None` if the file has nothing in it.
    pub fn of(file: &Path, options: &Options) -> Result<Option<Self>, Error> {
        let open = || input::open(file, options.encoding, &Progress::default());
        let header = if starts_as_json(open()?).in_file(file)? {
            Objects::new(open()?, file, options.json_bytes).next()?.map(|(place, object)| {
                let names = object.0.into_iter().map(|(key, _)| key.0.into()).collect();
                Header { place, names, delimiter: None }
            })
        } else {
            find_header(Lines::new(open()?, file), &options.map)?
        };
        header.map(|header| Self::from_header(header, &options.map)).transpose()
    }

    fn from_header(Header { place, names, delimiter }: Header, map: &ColumnMap) -> Result<Self, Error> {
        let named = match input::plain_name(place.file).split('.').next() {
            Some("articles") => Some(Content::Articles),
            Some("events") => Some(Content::Events),
            Some("state") => Some(Content::States),
            _ => None,
        };
        // A JSON object that lacks its id is one bad record, which the file's name lets us report as such.
        let content = match (Content::of(&names, map), named) {
            (Some(found), Some(named)) if found != named && found != Content::Events => Some(named),
            (None, named) if delimiter.is_none() => named,
            (found, _) => found,
        };
        let content = content.ok_or_else(|| place.error(Problem::NoHeader(excerpt(&names.join(", ")))))?;
        let columns = Columns::new(names, content, map, place)?;
        for &field in content.fields().iter().filter(|&&field| columns.position(field).is_none()) {
            if let (Some(column), Some(_)) = (map.renamed(field), delimiter) {
                return Err(place.field_error(field.name(), Problem::NoMappedColumn(column.into())));
            }
        }
        if content == Content::Events {
            columns.check_lookalikes(place)?;
        }
        Ok(Self { content, columns, line: place.line, delimiter })
    }
}

struct Header<'a> {
    place: Place<'a>,
    names: Vec<String>,
    delimiter: Option<u8>,
}

/// A table's title may start with a bracket too, so an array must go on as one.
fn starts_as_json(mut text: impl BufRead) -> Result<bool, Problem> {
    let mut start = Vec::new();
    while start.len() < 2 {
        let buffer = text.fill_buf().map_err(read_problem)?;
        start.extend(buffer.iter().filter(|byte| !byte.is_ascii_whitespace()).take(2));
        match buffer.len() {
            0 => break,
            bytes => text.consume(bytes),
        }
    }
    Ok(matches!(start[..], [b'{', ..] | [b'[', b'{' | b'[' | b']', ..]))
}

/// The header is the first line of nothing but fields, or else the one that names the most.
fn find_header<'a>(mut lines: Lines<'a>, map: &ColumnMap) -> Result<Option<Header<'a>>, Error> {
    let mut best: Option<(usize, Header)> = None;
    let mut candidates = 0;
    let is_field = |name: &String| Field::ALL.iter().any(|&field| map.holds(name, field));
    while candidates < limits::HEADER_LINES
        && let Some((place, line)) = lines.next()?
    {
        if line.trim().is_empty() {
            continue;
        }
        if line.contains('\0') && best.is_none() {
            return Err(place.error(Problem::NotUtf8));
        }
        if best.is_none() && XML_STARTS.iter().any(|start| line.trim_start().starts_with(start)) {
            return Err(place.error(Problem::NotATable));
        }
        if line.starts_with("{\"") && best.as_ref().is_some_and(|(known, _)| *known == 0) {
            return Err(
                place.error(Problem::Json("only white space may come before the first object".into()))
            );
        }
        candidates += 1;
        for delimiter in DELIMITERS {
            let cells = Splitter::new(delimiter).split(line).unwrap_or_default();
            let names: Vec<String> = cells.iter().map(String::from).collect();
            let known =
                Field::ALL.iter().filter(|&&field| names.iter().any(|name| map.holds(name, field))).count();
            // Further down, a line within a quoted cell could name more.
            if names.len() > 1 && names.iter().all(is_field) && Content::of(&names, map).is_some() {
                return Ok(Some(Header { place, names, delimiter: Some(delimiter) }));
            }
            if best.as_ref().is_none_or(|(most, _)| known > *most) {
                best = Some((known, Header { place, names, delimiter: Some(delimiter) }));
            }
        }
    }
    Ok(best.map(|(_, header)| header))
}
