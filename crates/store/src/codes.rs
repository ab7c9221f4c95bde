//! How values are stored, in every database.

use std::fmt::Display;

use newsvane_records::{Id, Kind};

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

pub fn damaged(cause: impl Display) -> Error {
    Error::Damaged(cause.to_string())
}

/// A count for `LIMIT` or `OFFSET`, where the greatest stands for all.
pub fn row_count(count: usize) -> i64 {
    count.try_into().unwrap_or(i64::MAX)
}
