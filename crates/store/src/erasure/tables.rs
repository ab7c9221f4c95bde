//! What a database has to supply for erasure.

use newsvane_records::Id;

use super::{Erasure, Remains, Tombstone};
use crate::Result;
use crate::tables::Number;

/// A *loose* id is that of an article which may have no text, no entry and no event left.
pub trait ErasureTables {
    /// Does nothing if the serial is taken.
    fn add_erasure(&self, erasure: Erasure) -> Result<()>;
    /// In order of serial, as are the next two.
    fn erasures_after(&self, serial: i64) -> Result<Vec<Erasure>>;
    fn erasures_of(&self, reader: Tombstone) -> Result<Vec<Erasure>>;
    fn unfinished_erasures(&self) -> Result<Vec<Erasure>>;
    /// The greatest serial, or 0.
    fn last_erasure(&self) -> Result<i64>;
    /// Notes that those up to a serial have no more remains than these.
    fn reduce_remains(&self, through: i64, remains: Remains) -> Result<()>;
    /// Deletes the finished ones below a serial.
    fn delete_erasures(&self, below: i64) -> Result<()>;

    /// Replaces a change that names a reader, wherever it stands in the log. Counts its places.
    fn replace_reader_change(&self, old: &str, new: &str) -> Result<usize>;
    fn reader_with_fingerprint(&self, fingerprint: i64) -> Result<Option<Id>>;

    fn loosen_ids(&self, articles: &[Number]) -> Result<()>;
    /// Loosens the ids that a reader's events name, but for those of stored articles.
    fn loosen_ids_named_by(&self, reader: Number) -> Result<()>;
    /// A place after every id that has been loosened so far, if any is loose.
    fn end_of_loose_ids(&self) -> Result<Option<Number>>;
    /// The loose ids that no event names. It may read every event.
    fn unnamed_loose_ids(&self) -> Result<Vec<Number>>;
    /// Removes those of these ids that have no text, no entry and no event numbered from `events` on.
    fn remove_ids(&self, articles: &[Number], events: Number) -> Result<()>;
    /// The ids that were loosened up to this place are loose no more.
    fn clear_loose_ids(&self, end: Number) -> Result<()>;
}

/// From the columns of the table `erasures`.
pub fn erasure(serial: i64, tombstone: i64, remains: i64) -> Erasure {
    let remains = match remains {
        0 => Remains::Nothing,
        1 => Remains::History,
        _ => Remains::Articles,
    };
    Erasure { serial, reader: Tombstone(tombstone.cast_unsigned()), remains }
}

/// The other way.
pub fn columns(Erasure { serial, reader, remains }: Erasure) -> [i64; 3] {
    [serial, reader.0.cast_signed(), remains as i64]
}
