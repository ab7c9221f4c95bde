//! The readers in memory. They are a cache: each can be dropped, and folded again from their events.

mod contact;
mod reader;

pub(crate) use contact::{Contact, Opinion};
use foldhash::HashMap;
use newsvane_records::{Event, Timestamp};
pub(crate) use reader::{Read, Reader, TRAIL};
use serde::{Deserialize, Serialize};

use crate::Settings;
use crate::catalogue::Slot;
use crate::math::DAY;

/// The fingerprint of a reader's id. The id itself is never held, so no snapshot has it.
pub(crate) type ReaderKey = u64;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Readers {
    by_key: HashMap<ReaderKey, Reader>,
    contacts: usize,
    revisions: u64,
    /// Once anyone has been dropped, a reader who seems new may not be.
    pub has_gaps: bool,
}

impl Readers {
    pub fn get(&self, key: ReaderKey) -> Option<&Reader> {
        self.by_key.get(&key)
    }

    pub fn len(&self) -> usize {
        self.by_key.len()
    }

    /// In no particular order.
    pub fn iter(&self) -> impl Iterator<Item = (ReaderKey, &Reader)> {
        self.by_key.iter().map(|(&key, reader)| (key, reader))
    }

    pub fn lacks(&self, key: ReaderKey) -> bool {
        self.get(key).map_or(self.has_gaps, |reader| reader.is_partial)
    }

    /// Records an event, after showing `observe` the reader as they were before it.
    pub fn record(&mut self, key: ReaderKey, article: Slot, event: &Event, observe: impl FnOnce(&Reader)) {
        let reader = self.by_key.entry(key).or_insert_with(|| {
            let mut reader = Reader::default();
            reader.is_partial = self.has_gaps;
            reader
        });
        observe(reader);
        self.contacts -= reader.contacts().len();
        reader.record(article, event);
        self.contacts += reader.contacts().len();
        self.revisions += 1;
        reader.revision = self.revisions;
    }

    /// Puts a reader's whole history in the place of whatever was held.
    pub fn replace(&mut self, key: ReaderKey, mut reader: Reader) {
        self.remove(key);
        // Among gaps, even a reader with no events is kept, or each of their lists would look for some.
        if self.has_gaps || !reader.contacts().is_empty() {
            self.revisions += 1;
            reader.revision = self.revisions;
            self.contacts += reader.contacts().len();
            self.by_key.insert(key, reader);
        }
    }

    pub fn forget(&mut self, key: ReaderKey) {
        self.remove(key);
    }

    pub fn outdate(&mut self, key: ReaderKey) {
        self.by_key.entry(key).or_default().is_partial = true;
    }

    pub fn is_crowded(&self, settings: &Settings) -> bool {
        self.len() >= settings.readers.max_cached || self.contacts > settings.readers.max_contacts
    }

    /// Drops those who have been away for the whole live window, and the longest idle if there are too many.
    pub fn sweep(&mut self, now: Timestamp, settings: &Settings) {
        let mut cutoff = (now.plus_seconds(-settings.live.days * DAY), 0);
        if self.is_crowded(settings) {
            cutoff = cutoff.max(self.cutoff_for_room(settings));
        } else if self.len() <= settings.blend.small_crowd {
            return;
        }
        let before = self.len();
        self.by_key.retain(|&key, reader| (reader.last_active, key) >= cutoff);
        self.contacts = self.by_key.values().map(|reader| reader.contacts().len()).sum();
        self.has_gaps |= self.len() < before;
    }

    /// Sweeps all but one reader, who is about to be served.
    pub fn sweep_around(&mut self, key: ReaderKey, now: Timestamp, settings: &Settings) {
        let spared = self.remove(key);
        self.sweep(now, settings);
        self.replace(key, spared.unwrap_or_default());
    }

    /// Leaves an eighth of the room free, so that the next sweep is some way off.
    fn cutoff_for_room(&self, settings: &Settings) -> (Timestamp, ReaderKey) {
        let [readers, contacts] =
            [settings.readers.max_cached, settings.readers.max_contacts].map(|most| most - most / 8);
        let mut latest: Vec<_> =
            self.iter().map(|(key, reader)| ((reader.last_active, key), reader.contacts().len())).collect();
        latest.sort_unstable_by(|a, b| b.cmp(a));
        let mut total = 0;
        let kept = latest.iter().take(readers).take_while(|(_, size)| {
            total += size;
            total <= contacts
        });
        kept.last().or(latest.first()).map_or((Timestamp::MIN, 0), |&(cutoff, _)| cutoff)
    }

    fn remove(&mut self, key: ReaderKey) -> Option<Reader> {
        self.by_key.remove(&key).inspect(|reader| self.contacts -= reader.contacts().len())
    }
}
