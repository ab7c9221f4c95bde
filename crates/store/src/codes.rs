//! How values are stored, in every database.

use std::fmt::Display;

use newsvane_records::{Id, Kind, Timestamp};

use crate::feeds::Abandoned;
use crate::{Error, Result};

/// A kind is stored as its place here, so this order is part of the format.
const KINDS: [Kind; 5] = [Kind::Read, Kind::Shown, Kind::Like, Kind::Dislike, Kind::Dismiss];

pub fn kind_code(kind: Kind) -> i64 {
    KINDS.iter().take_while(|&&other| other != kind).count() as i64
}

pub fn kind_of_code(code: i64) -> Result<Kind> {
    KINDS.get(code as usize).copied().ok_or_else(|| damaged("an event is of no known kind"))
}

pub fn fingerprint(id: &Id) -> i64 {
    id.fingerprint().cast_signed()
}

/// Stands for text that is not an id, such as a feed's address, in an index or a lock.
pub fn text_fingerprint(text: &str) -> i64 {
    let hash = blake3::hash(text.as_bytes());
    i64::from_le_bytes(std::array::from_fn(|k| hash.as_bytes()[k]))
}

pub fn abandonment(time: Option<i64>, by: Option<i64>) -> Option<Abandoned> {
    Some(Abandoned { time: Timestamp::from_millis(time?), by: by.map(i64::cast_unsigned) })
}

pub fn abandonment_columns(abandoned: Option<Abandoned>) -> (Option<i64>, Option<i64>) {
    abandoned.map_or((None, None), |Abandoned { time, by }| (Some(time.millis()), by.map(u64::cast_signed)))
}

pub fn damaged(cause: impl Display) -> Error {
    Error::Damaged(cause.to_string())
}

/// A count for `LIMIT` or `OFFSET`, where the greatest stands for all.
pub fn row_count(count: usize) -> i64 {
    count.try_into().unwrap_or(i64::MAX)
}
