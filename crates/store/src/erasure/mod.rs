//! Erasing readers.
//!
//! One short transaction deletes a reader's rows and leaves an [`Erasure`], which voids their credentials and says
//! what may remain of them elsewhere. Clearing that takes time in proportion to the site. So it is done afterwards,
//! for any number of erasures at once, and is taken up again after a crash.

pub(crate) mod tables;
mod tombstone;

use newsvane_records::{Id, Timestamp};

pub use self::tombstone::Tombstone;
use crate::change::Change;
use crate::feeds::{Abandoned, Feed};
use crate::{Error, Result, Store, View, Which, Writer};

/// An erasure is remembered for this long, so no credential may last longer.
pub const ERASURE_DAYS: u32 = 400;
/// The ids removed in one transaction.
const ID_BATCH: usize = 1000;

/// That a reader was erased.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Erasure {
    /// Its time in milliseconds or, if need be, just enough more to be above every earlier one's.
    pub serial: i64,
    /// Who it was.
    pub reader: Tombstone,
    /// What has yet to be cleared.
    pub remains: Remains,
}

/// What there may be of an erased reader outside the store's rows.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Remains {
    /// The erasure is finished.
    Nothing = 0,
    /// Their reads in snapshots, and their rows in the write-ahead log.
    History = 1,
    /// Besides, the articles of their feeds and all that was derived from those.
    Articles = 2,
}

/// What a credential says of its reader. It is void once that reader has been erased again.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Pass {
    /// Whose it is.
    pub reader: Tombstone,
    /// The serial of their last erasure when it was issued, or 0.
    pub serial: i64,
}

impl View {
    /// The pass for a credential that is issued now.
    pub fn pass(&self, reader: Tombstone) -> Result<Pass> {
        Ok(Pass { reader, serial: self.tables.erasures_of(reader)?.last().map_or(0, |last| last.serial) })
    }

    /// Fails if a pass is void. In a [`Writer`], no erasure can come between this and the commit.
    pub fn admit(&self, pass: Option<Pass>) -> Result<()> {
        match pass {
            Some(pass) if self.pass(pass.reader)?.serial > pass.serial => Err(Error::Erased),
            _ => Ok(()),
        }
    }

    /// The erasures after the one with this serial, in order.
    pub fn erasures_after(&self, serial: i64) -> Result<Vec<Erasure>> {
        self.tables.erasures_after(serial)
    }

    /// The erasures that have remains, in order.
    pub fn unfinished_erasures(&self) -> Result<Vec<Erasure>> {
        self.tables.unfinished_erasures()
    }

    /// Whether an erasure of this reader has remains.
    pub fn has_remains(&self, reader: Tombstone) -> Result<bool> {
        Ok(self.tables.erasures_of(reader)?.iter().any(|erasure| erasure.remains != Remains::Nothing))
    }
}

impl Writer {
    /// Deletes a reader's rows and voids their passes, whether or not they are known. `remains` is the least that
    /// the caller knows to remain.
    ///
    /// The feeds that they were the last to leave, now or earlier, are due to be purged at once.
    pub fn erase_reader(&mut self, id: &Id, mut remains: Remains) -> Result<()> {
        let (fingerprint, reader) = (id.fingerprint(), Tombstone::of(id));
        let number = self.tables().reader_number(id)?;
        self.unsubscribe_from_all(id)?;
        for feed in self.feeds(Which::AbandonedBy(fingerprint))? {
            let abandoned = Some(Abandoned { time: Timestamp::MIN, by: None });
            self.tables().update_feed(&Feed { abandoned, ..feed })?;
            remains = Remains::Articles;
        }
        if let Some(number) = number {
            self.tables().loosen_ids_named_by(number)?;
            self.tables().delete_reader(number)?;
        }
        // A visitor who was merged into an account has no rows, but may still be in a snapshot.
        if self.strike_from_change_log(fingerprint)? || number.is_some() {
            remains = remains.max(Remains::History);
            self.announce(Change::Erased(reader));
        }
        let serial = Timestamp::now().millis().max(self.tables().last_erasure()? + 1);
        self.tables().add_erasure(Erasure { serial, reader, remains })
    }

    /// Voids a reader's passes up to a serial, as another store has.
    pub fn import_erasure(&mut self, reader: Tombstone, serial: i64) -> Result<()> {
        self.tables().add_erasure(Erasure { serial, reader, remains: Remains::Nothing })
    }

    /// Notes that the feeds of the erasures up to this one have been purged, and has followers derive their state anew.
    ///
    /// That is asked of them once, however many attempts the rest of those erasures takes.
    pub fn announce_purge(&mut self, last: Erasure) -> Result<()> {
        self.announce(Change::Purged);
        self.tables().reduce_remains(last.serial, Remains::History)
    }

    /// Says whether the log named the reader. A follower loses nothing, as it hears of the erasure next.
    fn strike_from_change_log(&mut self, fingerprint: u64) -> Result<bool> {
        let (struck, mut places) = (serde_json::to_string(&Change::Struck)?, 0);
        for change in
            [Change::ReaderChoice, Change::ReaderHistory, Change::ReaderGone].map(|of| of(fingerprint))
        {
            self.withhold(&change);
            places += self.tables().replace_reader_change(&serde_json::to_string(&change)?, &struck)?;
        }
        Ok(places > 0)
    }
}

impl Store {
    /// Clears the store of what the erasures up to this one have left, and notes them as finished.
    ///
    /// Purge their feeds and replace the snapshots first.
    pub fn finish_erasures(&self, last: Erasure) -> Result<()> {
        self.remove_loose_ids()?;
        self.database.scrub()?;
        let expired = Timestamp::now().plus_seconds(-86_400.0 * f64::from(ERASURE_DAYS)).millis();
        self.write(|writer| {
            writer.tables.delete_erasures(expired)?;
            writer.tables.reduce_remains(last.serial, Remains::Nothing)
        })
    }

    /// An article's id is often its link. It stays only while somebody else's event or feed names it.
    fn remove_loose_ids(&self) -> Result<()> {
        let view = self.read()?;
        let Some(end) = view.tables.end_of_loose_ids()? else { return Ok(()) };
        let (unnamed, later_events) = (view.tables.unnamed_loose_ids()?, view.tables.next_event()?);
        drop(view);
        for articles in unnamed.chunks(ID_BATCH) {
            self.write(|writer| writer.tables.remove_ids(articles, later_events))?;
        }
        self.write(|writer| writer.tables.clear_loose_ids(end))
    }
}
