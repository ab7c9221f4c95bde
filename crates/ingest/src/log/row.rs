//! One row of a table or one JSON object, as a record.

use std::borrow::Cow;

use newsvane_records::{Article, Event, Id, Timestamp};
use serde::Deserialize;

use super::field::Field;
use super::layout::{Columns, Content};
use crate::error::Place;
use crate::pass::Pass;
use crate::syntax::json::{self, Object, Str};
use crate::syntax::spreadsheet::{self, is_digits, unguard};
use crate::syntax::{Calendar, Cells};
use crate::{Error, Problem, Record, State};

/// The marks that may separate the categories or tags in one cell; the first that is present does.
const LIST_SEPARATORS: [&[char]; 3] = [&['|'], &[';', '；'], &[',', '，', '、']];

pub enum Values<'a> {
    Table(&'a Cells),
    Json(&'a Object<'a>),
}

pub struct Row<'a> {
    pub place: Place<'a>,
    pub columns: &'a Columns,
    pub values: Values<'a>,
}

impl<'a> Row<'a> {
    pub fn record(&self, content: Content, pass: &mut Pass) -> Result<Record, Error> {
        Ok(match content {
            Content::Articles => Record::Article {
                article: self.article(&pass.calendar)?,
                first_seen: self.time(Field::FirstSeen, &pass.calendar)?,
            },
            Content::Events => Record::Event(self.event(pass)?),
            Content::States => Record::State(self.state()?),
        })
    }

    fn article(&self, calendar: &Calendar) -> Result<Article, Error> {
        let text = |field| self.get(field, |value| value.text().map(String::from));
        let list = |field| self.get(field, Value::list).map(Option::unwrap_or_default);
        Ok(Article {
            id: self.require(Field::Id, Value::id)?,
            title: text(Field::Title)?,
            summary: text(Field::Summary)?,
            body: text(Field::Body)?,
            url: text(Field::Url)?,
            image: text(Field::Image)?,
            source: text(Field::Source)?,
            language: text(Field::Language)?,
            categories: list(Field::Categories)?,
            tags: list(Field::Tags)?,
            published: self.time(Field::Published, calendar)?,
            expires: self.time(Field::Expires, calendar)?,
            attributes: self.get(Field::Attributes, Value::json)?.unwrap_or_default(),
        })
    }

    fn event(&self, pass: &mut Pass) -> Result<Event, Error> {
        Ok(Event {
            reader: self.get_filled(Field::Reader, Value::id)?,
            article: self.require(Field::Article, Value::id)?,
            kind: self
                .get_filled(Field::Kind, |value| Ok(value.text()?.trim().parse()?))?
                .unwrap_or_default(),
            time: self.time(Field::Time, &pass.calendar)?.unwrap_or_else(|| pass.stamp()),
            list: self.get_filled(Field::List, Value::id)?,
            placement: self.get_filled(Field::Placement, |value| value.text().map(Into::into))?,
            seconds: self.get_filled(Field::Seconds, Value::seconds)?,
        })
    }

    fn state(&self) -> Result<State, Error> {
        let text = |field| self.require(field, |value| value.text().map(String::from));
        let value = self.get(Field::Value, Value::json)?;
        // A null value is a value, but a missing one is a mistake.
        let value = value.or(self.columns.position(Field::Value).map(|_| serde_json::Value::Null));
        let value = value.ok_or_else(|| self.error(Field::Value, Problem::Missing))?;
        Ok(State { kind: text(Field::Kind)?, key: text(Field::Key)?, value })
    }

    fn time(&self, field: Field, calendar: &Calendar) -> Result<Option<Timestamp>, Error> {
        self.get_filled(field, |value| calendar.parse(&value.text()?))
    }

    fn value(&self, field: Field) -> Option<Value<'a>> {
        let column = self.columns.position(field)?;
        match self.values {
            Values::Table(cells) => cells.get(column).filter(|cell| !cell.is_empty()).map(Value::Cell),
            Values::Json(object) => {
                Some(object.0[column].1.get()).filter(|&raw| raw != "null").map(Value::Json)
            }
        }
    }

    fn get<T>(&self, field: Field, parse: impl Parse<'a, T>) -> Result<Option<T>, Error> {
        self.value(field).map(parse).transpose().map_err(|problem| self.error(field, problem))
    }

    /// Like `get`, for fields where an empty JSON string can only be an empty cell that was converted.
    fn get_filled<T>(&self, field: Field, parse: impl Parse<'a, T>) -> Result<Option<T>, Error> {
        let value = self.value(field).filter(|value| !matches!(value, Value::Json("\"\"")));
        value.map(parse).transpose().map_err(|problem| self.error(field, problem))
    }

    fn require<T>(&self, field: Field, parse: impl Parse<'a, T>) -> Result<T, Error> {
        self.get(field, parse)?.ok_or_else(|| self.error(field, Problem::Missing))
    }

    /// Names the field as the file does.
    fn error(&self, field: Field, problem: Problem) -> Error {
        let name = self.columns.position(field).map_or(field.name(), |column| &self.columns.names[column]);
        self.place.field_error(name, problem)
    }
}

trait Parse<'a, T>: FnOnce(Value<'a>) -> Result<T, Problem> {}

impl<'a, T, F: FnOnce(Value<'a>) -> Result<T, Problem>> Parse<'a, T> for F {}

/// A value as it stands in the file.
#[derive(Clone, Copy)]
enum Value<'a> {
    Cell(&'a str),
    Json(&'a str),
}

impl<'a> Value<'a> {
    fn raw(self) -> &'a str {
        let (Self::Cell(raw) | Self::Json(raw)) = self;
        raw
    }

    fn json<T: Deserialize<'a>>(self) -> Result<T, Problem> {
        serde_json::from_str(self.raw()).map_err(|error| json::problem(&error))
    }

    /// A JSON number counts as its digits.
    fn text(self) -> Result<Cow<'a, str>, Problem> {
        match self {
            Self::Cell(cell) => Ok(unguard(cell).into()),
            Self::Json(raw) if raw.starts_with('"') => self.json().map(|Str(text)| text),
            Self::Json(raw) if raw.starts_with(|c: char| c == '-' || c.is_ascii_digit()) => Ok(raw.into()),
            Self::Json(raw) => Err(Problem::unexpected("text or a number", raw)),
        }
    }

    fn id(self) -> Result<Id, Problem> {
        match self {
            Self::Cell(cell) => spreadsheet::id(cell),
            Self::Json(raw) if !raw.starts_with('"') && !is_digits(raw.trim_start_matches('-')) => {
                Err(Problem::unexpected("an id, as text or an integer,", raw))
            }
            Self::Json(_) => Ok(self.text()?.parse()?),
        }
    }

    fn seconds(self) -> Result<f32, Problem> {
        let text = self.text()?;
        // A comma is a decimal mark unless it could be grouping thousands.
        let number = match text.split_once(',') {
            Some((whole, fraction)) if fraction.len() != 3 => format!("{whole}.{fraction}").parse(),
            _ => text.parse::<f32>(),
        };
        let seconds = number.ok().filter(|seconds| seconds.is_finite() && *seconds >= 0.0);
        seconds.ok_or_else(|| Problem::unexpected("a number of seconds, such as 12.5,", &text))
    }

    fn list(self) -> Result<Vec<String>, Problem> {
        if matches!(self, Self::Json(_)) && self.raw().starts_with('[') || self.raw().starts_with("[\"") {
            let items: Vec<&serde_json::value::RawValue> = self.json()?;
            return items.iter().map(|item| Value::Json(item.get()).text().map(String::from)).collect();
        }
        let text = self.text()?;
        // Python writes a list into a cell as ['a', 'b'].
        let items: Vec<&str> = match text.strip_prefix("['").and_then(|inner| inner.strip_suffix("']")) {
            Some(inner) => inner.split("', '").collect(),
            None if text == "[]" => Vec::new(),
            None => text
                .split(LIST_SEPARATORS.into_iter().find(|&marks| text.contains(marks)).unwrap_or(&[]))
                .collect(),
        };
        Ok(items.into_iter().map(str::trim).filter(|item| !item.is_empty()).map(String::from).collect())
    }
}
