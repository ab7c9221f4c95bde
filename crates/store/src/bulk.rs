use std::ops::{Deref, DerefMut};

use foldhash::HashMap;
use newsvane_records::{Event, Id, Timestamp};

use crate::tables::Number;
use crate::{Dating, Error, Result, Writer};

/// Fewer events than this are indexed as they come.
const MANY_EVENTS: usize = 20_000;
/// Bounds the memory of an import, at about 70 MB.
const READERS_REMEMBERED: usize = 1_800_000;

/// A [`Writer`] that is taking in a whole log. Until that ends, it must not look up, merge or erase events.
pub struct Bulk<'a> {
    writer: &'a mut Writer,
    readers: HashMap<Id, Number>,
    added: usize,
    /// From before the log, as it cannot be looked up while the indexes are suspended.
    latest_event: Option<Timestamp>,
    /// The definitions of the indexes that are suspended.
    indexes: Option<Vec<String>>,
}

impl Writer {
    /// Runs `work`, and gives its outcome with the number of new events that it loaded.
    pub fn in_bulk<T, E: From<Error>>(
        &mut self,
        work: impl FnOnce(&mut Bulk) -> Result<T, E>,
    ) -> Result<(T, usize), E> {
        let latest_event = self.latest_event()?;
        let mut bulk =
            Bulk { writer: self, readers: HashMap::default(), added: 0, latest_event, indexes: None };
        let outcome = work(&mut bulk)?;
        let repeats = bulk.indexes.as_ref().map(|indexes| bulk.tables().rebuild_event_indexes(indexes));
        Ok((outcome, bulk.added - repeats.transpose()?.unwrap_or(0)))
    }
}

impl Bulk<'_> {
    /// Adds events. Repeats are left out, now or at the end.
    ///
    /// They do not date an article for which the log itself says when it was first seen.
    pub fn load_events(&mut self, events: &[Event], has_first_seen: impl Fn(&Id) -> bool) -> Result<()> {
        if self.indexes.is_none() && self.added >= MANY_EVENTS {
            self.indexes = self.tables().suspend_event_indexes(self.added)?;
        }
        if self.readers.len() + events.len() > READERS_REMEMBERED {
            self.readers.clear();
        }
        let sightings = Dating::ByEvents.sightings(events, || Ok(self.latest_event))?;
        let sightings = sightings
            .map(|(id, time)| (id, if has_first_seen(id) { Timestamp::MAX } else { time }))
            .collect();
        self.added += self.writer.add_events_of(events, sightings, &mut self.readers)?;
        Ok(())
    }
}

impl Deref for Bulk<'_> {
    type Target = Writer;

    fn deref(&self) -> &Writer {
        self.writer
    }
}

impl DerefMut for Bulk<'_> {
    fn deref_mut(&mut self) -> &mut Writer {
        self.writer
    }
}
