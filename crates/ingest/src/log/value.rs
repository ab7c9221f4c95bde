//! A cell or a JSON value, as the type that its field calls for.

use std::borrow::Cow;
use std::num::NonZeroU32;

use newsvane_records::json::each_item;
use newsvane_records::{Embedding, Id, Labels, Timestamp};
use serde::Deserialize;

use crate::Problem;
use crate::syntax::json::{self, Str};
use crate::syntax::spreadsheet::{self, is_digits, unguard};
use crate::syntax::{Calendar, Decimals, list};

/// A value as it stands in the file.
#[derive(Clone, Copy)]
pub enum Value<'a> {
    Cell(&'a str),
    Json(&'a str),
}

impl<'a> Value<'a> {
    pub fn raw(self) -> &'a str {
        let (Self::Cell(raw) | Self::Json(raw)) = self;
        raw
    }

    /// Whether it is a word for a missing value.
    pub fn is_unknown(self) -> bool {
        match self {
            Self::Cell(cell) => spreadsheet::is_unknown(cell),
            Self::Json(raw) => spreadsheet::is_unknown(raw.trim_matches('"')),
        }
    }

    pub fn json<T: Deserialize<'a>>(self) -> Result<T, Problem> {
        serde_json::from_str(self.raw()).map_err(|error| json::problem(&error))
    }

    /// A JSON number counts as its digits.
    pub fn text(self) -> Result<Cow<'a, str>, Problem> {
        match self {
            Self::Cell(cell) => Ok(unguard(cell).into()),
            Self::Json(raw) if raw.starts_with('"') => self.json().map(|Str(text)| text),
            Self::Json(raw) if raw.starts_with(|c: char| c == '-' || c.is_ascii_digit()) => Ok(raw.into()),
            Self::Json(raw) => Err(Problem::unexpected("text or a number", raw)),
        }
    }

    pub fn id(self) -> Result<Id, Problem> {
        match self {
            Self::Cell(cell) => spreadsheet::id(cell),
            Self::Json(raw) if !raw.starts_with('"') && !is_digits(raw.trim_start_matches('-')) => {
                Err(Problem::unexpected("an id, as text or an integer,", raw))
            }
            Self::Json(_) => Ok(self.text()?.parse()?),
        }
    }

    /// A JSON number has not been through a spreadsheet, so it is a Unix time whatever it looks like.
    pub fn time(self, calendar: &Calendar) -> Result<Timestamp, Problem> {
        match self {
            Self::Json(raw) if let Ok(time) = raw.parse() => Ok(time),
            _ => calendar.parse(&self.text()?),
        }
    }

    pub fn seconds(self, decimals: &mut Decimals) -> Result<f32, Problem> {
        let text = self.text()?;
        let seconds = decimals.parse(&text)?.filter(|seconds| seconds.is_finite() && *seconds >= 0.0);
        seconds.ok_or_else(|| Problem::unexpected("a number of seconds, such as 12.5,", &text))
    }

    /// A data frame writes a column of integers that has gaps as `3.0`.
    pub fn position(self) -> Result<NonZeroU32, Problem> {
        let text = self.text()?;
        let digits = text.strip_suffix(".0").unwrap_or(&text);
        digits.parse().map_err(|_| Problem::unexpected("a position, from 1,", &text))
    }

    /// Spreadsheets write `TRUE`, and Python `True`.
    pub fn flag(self) -> Result<bool, Problem> {
        self.raw().to_lowercase().parse().map_err(|_| Problem::unexpected("true or false", self.raw()))
    }

    /// A cell has it as JSON, or as NumPy prints it, with spaces for commas.
    pub fn embedding(self) -> Result<Embedding, Problem> {
        let Self::Cell(cell) = self else { return self.json() };
        let parts = cell.trim_matches(['[', ']']).split(|c: char| c == ',' || c.is_whitespace());
        let numbers = parts.filter(|part| !part.is_empty()).take(Embedding::MAX_LENGTH + 1);
        let parse = |part: &str| part.parse::<f32>().map_err(|_| Problem::unexpected("a number", part));
        let numbers = numbers.map(parse).collect::<Result<Vec<_>, _>>()?;
        Embedding::try_from(numbers).map_err(|error| Problem::Json(error.to_string()))
    }

    pub fn list(self) -> Result<Labels, Problem> {
        let json = || {
            let (mut labels, mut problem) = (Labels::default(), None);
            each_item(self.json()?, |item| match Value::Json(item.get()).text() {
                Ok(text) => labels.push(&text),
                Err(found) => _ = problem.get_or_insert(found),
            });
            problem.map_or(Ok(labels), Err)
        };
        match self {
            Self::Json(raw) if raw.starts_with('[') => json(),
            Self::Cell(cell)
                if cell.starts_with("[\"")
                    && let Ok(items) = json() =>
            {
                Ok(items)
            }
            _ => list::items(&self.text()?),
        }
    }
}
