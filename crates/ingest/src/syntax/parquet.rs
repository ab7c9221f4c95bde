//! Chosen columns of a Parquet file, a row at a time. Other columns are never decoded.

use std::fs::File;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::Path;

use newsvane_records::{Id, Timestamp};
use parquet::errors::ParquetError;
use parquet::file::reader::{FileReader, SerializedFileReader};
use parquet::record::Field;
use parquet::record::reader::RowIter;
use parquet::schema::types::Type;

use super::Calendar;
use crate::error::{InFile, Place};
use crate::{Error, Problem, Progress};

pub struct Rows<'a> {
    rows: RowIter<'static>,
    place: Place<'a>,
    progress: Progress,
    bytes_left: u64,
    rows_left: u64,
}

impl<'a> Rows<'a> {
    /// Opens those of `columns` that the file has. It must have the first.
    pub fn open(path: &'a Path, columns: &[&str], progress: &Progress) -> Result<Self, Error> {
        let file = File::open(path).in_file(path)?;
        let bytes_left = file.metadata().in_file(path)?.len();
        let reader = guarded(|| SerializedFileReader::new(file)).in_file(path)?;
        let metadata = reader.metadata().file_metadata();
        let rows_left = metadata.num_rows().unsigned_abs();
        let mut chosen = metadata.schema().get_fields().to_vec();
        chosen.retain(|column| columns.contains(&column.name()));
        if let Some(&key) = columns.first().filter(|&&key| chosen.iter().all(|column| column.name() != key)) {
            return Err(Error { field: Some(key.into()), ..Problem::Missing.in_file(path) });
        }
        let projection = Type::group_type_builder(metadata.schema().name()).with_fields(chosen).build();
        let rows =
            guarded(|| RowIter::from_file_into(Box::new(reader)).project(Some(projection?))).in_file(path)?;
        Ok(Self {
            rows,
            place: Place { file: path, line: 0 },
            progress: progress.clone(),
            bytes_left,
            rows_left,
        })
    }

    pub fn next(&mut self) -> Result<Option<Row<'a>>, Error> {
        let share = self.bytes_left / self.rows_left.max(1);
        self.progress.advance(share);
        self.bytes_left -= share;
        self.rows_left = self.rows_left.saturating_sub(1);
        self.place.line += 1;
        let row = guarded(|| self.rows.next().transpose()).map_err(|error| self.place.error(error))?;
        Ok(row.map(|row| Row { place: self.place, columns: row.into_columns() }))
    }
}

/// The Parquet library panics on some damaged files.
fn guarded<T>(read: impl FnOnce() -> Result<T, ParquetError>) -> Result<T, ParquetError> {
    catch_unwind(AssertUnwindSafe(read))
        .unwrap_or_else(|_| Err(ParquetError::General("it is damaged".into())))
}

pub struct Row<'a> {
    pub place: Place<'a>,
    columns: Vec<(String, Field)>,
}

impl Row<'_> {
    /// `None` if the value is null or the file has no such column.
    pub fn get<T>(
        &self,
        column: &str,
        convert: impl Fn(&Field) -> Result<T, Problem>,
    ) -> Result<Option<T>, Error> {
        let value = self.columns.iter().find(|(name, value)| name == column && *value != Field::Null);
        self.place.check(column, value.map(|(_, value)| convert(value)).transpose())
    }

    pub fn require<T>(
        &self,
        column: &str,
        convert: impl Fn(&Field) -> Result<T, Problem>,
    ) -> Result<T, Error> {
        self.place.check(column, self.get(column, convert)?.ok_or(Problem::Missing))
    }
}

pub fn list<T>(item: impl Fn(&Field) -> Result<T, Problem>) -> impl Fn(&Field) -> Result<Vec<T>, Problem> {
    move |value| match value {
        Field::ListInternal(list) => list.elements().iter().map(&item).collect(),
        other => Err(Problem::unexpected("a list", &other.to_string())),
    }
}

pub fn number(value: &Field) -> Result<u64, Problem> {
    match *value {
        Field::Int(number) => number.try_into().ok(),
        Field::Long(number) => number.try_into().ok(),
        Field::UInt(number) => Some(number.into()),
        Field::ULong(number) => Some(number),
        _ => None,
    }
    .ok_or_else(|| Problem::unexpected("a whole number", &value.to_string()))
}

pub fn id(value: &Field) -> Result<Id, Problem> {
    number(value).map(Id::from)
}

pub fn text(value: &Field) -> Result<String, Problem> {
    match value {
        Field::Str(text) => Ok(text.clone()),
        other => Err(Problem::unexpected("text", &other.to_string())),
    }
}

/// Reads a wall-clock time.
pub fn time(calendar: &Calendar) -> impl Fn(&Field) -> Result<Timestamp, Problem> {
    |value| {
        let millis = match *value {
            Field::TimestampMillis(millis) => millis,
            Field::TimestampMicros(micros) => micros.div_euclid(1000),
            _ => {
                return Err(Problem::unexpected(
                    "a time in milliseconds or microseconds",
                    &value.to_string(),
                ));
            }
        };
        let clock = jiff::Timestamp::from_millisecond(millis).ok();
        let time = clock.and_then(|clock| calendar.locate(jiff::tz::Offset::UTC.to_datetime(clock)));
        time.ok_or_else(|| Problem::Time(millis.to_string()))
    }
}
