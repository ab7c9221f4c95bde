//! One row of a table or one JSON object, as a record.

use newsvane_records::{Article, Event, Timestamp};

use super::field::Field;
use super::layout::{Columns, Content};
use super::value::Value;
use crate::error::Place;
use crate::pass::Pass;
use crate::syntax::json::Object;
use crate::syntax::{Calendar, Cells};
use crate::{Error, Problem, Provenance, Record, State};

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
                provenance: Provenance {
                    first_seen: self.time(Field::FirstSeen, &pass.calendar)?,
                    publishers_own: self.get(Field::PublishersOwn, Value::json)?.unwrap_or(false),
                },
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
            body_html: text(Field::BodyHtml)?,
            url: text(Field::Url)?,
            image: text(Field::Image)?,
            source: text(Field::Source)?,
            language: text(Field::Language)?,
            categories: list(Field::Categories)?,
            tags: list(Field::Tags)?,
            published: self.time(Field::Published, calendar)?,
            expires: self.time(Field::Expires, calendar)?,
            attributes: self.get(Field::Attributes, Value::json)?.unwrap_or_default(),
            embedding: self.get_known(Field::Embedding, Value::embedding)?,
        })
    }

    fn event(&self, pass: &mut Pass) -> Result<Event, Error> {
        let time = self.get_filled(Field::Time, |value| value.time(&pass.calendar))?;
        Ok(Event {
            reader: self.get_filled(Field::Reader, Value::id)?,
            article: self.require(Field::Article, Value::id)?,
            kind: self
                .get_filled(Field::Kind, |value| Ok(value.text()?.trim().parse()?))?
                .unwrap_or_default(),
            time: time.unwrap_or_else(|| pass.stamp()),
            list: self.get_filled(Field::List, Value::id)?,
            placement: self.get_filled(Field::Placement, |value| value.text().map(Into::into))?,
            seconds: self.get_known(Field::Seconds, |value| value.seconds(&mut pass.decimals))?,
            position: self.get_if_ours(Field::Position, pass, Value::position),
            id: self.get_if_ours(Field::EventId, pass, Value::id),
            uncounted: self.get_if_ours(Field::Uncounted, pass, Value::flag).unwrap_or(false),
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
        self.get_known(field, |value| value.time(calendar))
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

    /// Like `get_filled`, for optional numbers and times, where a word for "unknown" can mean nothing else.
    fn get_known<T>(&self, field: Field, parse: impl Parse<'a, T>) -> Result<Option<T>, Error> {
        if self.value(field).is_some_and(Value::is_unknown) {
            return Ok(None);
        }
        self.get_filled(field, parse)
    }

    /// Like `get_known`, for a name that a file may well use for something else. Such a value is left out with a notice.
    fn get_if_ours<T>(&self, field: Field, pass: &mut Pass, parse: impl Parse<'a, T>) -> Option<T> {
        self.get_known(field, parse).unwrap_or_else(|_| {
            pass.ignore(self.name(field));
            None
        })
    }

    fn require<T>(&self, field: Field, parse: impl Parse<'a, T>) -> Result<T, Error> {
        self.get(field, parse)?.ok_or_else(|| self.error(field, Problem::Missing))
    }

    fn error(&self, field: Field, problem: Problem) -> Error {
        self.place.field_error(self.name(field), problem)
    }

    /// Names the field as the file does.
    fn name(&self, field: Field) -> &'a str {
        self.columns.position(field).map_or(field.name(), |column| &self.columns.names[column])
    }
}

trait Parse<'a, T>: FnOnce(Value<'a>) -> Result<T, Problem> {}

impl<'a, T, F: FnOnce(Value<'a>) -> Result<T, Problem>> Parse<'a, T> for F {}
