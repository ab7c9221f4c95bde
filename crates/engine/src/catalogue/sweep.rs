//! Keeps the catalogue to a window of recent activity.

use newsvane_records::Timestamp;

use super::{Catalogue, Entry, Slot};
use crate::math::DAY;
use crate::settings::Live;

impl Catalogue {
    /// Whether so much has come in since the last sweep that the next should not wait for its turn.
    pub fn is_crowded(&self, live: &Live) -> bool {
        self.slots.len().saturating_sub(self.size_when_swept) > live.max_articles / 8 + 64
    }

    /// Ends the life of articles that have been idle too long, and frees those that no reader in memory has met.
    /// Returns, by slot, whether it was freed.
    pub fn sweep(&mut self, now: Timestamp, live: &Live, met: impl Iterator<Item = Slot>) -> Vec<bool> {
        let cutoff = self.cutoff(now, live);
        self.horizon = cutoff.0;
        let mut is_freed = vec![true; self.entries.len()];
        met.chain(self.free.iter().copied()).for_each(|slot| is_freed[slot.index()] = false);
        let mut absent_kept = 0;
        let (mut stays_live, mut revived) = (Vec::with_capacity(self.entries.len()), Vec::new());
        for (index, is_freed) in is_freed.iter_mut().enumerate() {
            let entry = &mut self.entries[index];
            let is_recent = (entry.active, entry.key) >= cutoff;
            let is_live = entry.article.is_some() && (is_recent || self.curations.contains_key(&entry.id));
            revived.extend((is_live && !entry.is_live).then_some(Slot(index as u32)));
            entry.is_live &= is_live;
            stays_live.push(entry.is_live);
            // The counts of an article that has not arrived wait for it, within the same bounds.
            let is_awaited = entry.article.is_none()
                && now.seconds_since(entry.active) < live.days * DAY
                && absent_kept < live.max_articles;
            absent_kept += usize::from(is_awaited);
            *is_freed &= !(std::mem::take(&mut entry.is_newly_put) || is_live || is_awaited);
        }
        if stays_live.iter().filter(|&&stays| stays).count() < self.index.len() {
            self.index.retain(&stays_live);
        }
        revived.into_iter().for_each(|slot| self.enliven(slot));
        for slot in (0..is_freed.len()).filter(|&index| is_freed[index]).map(|index| Slot(index as u32)) {
            self.vacate(slot);
            self.slots.remove(&self.entries[slot.index()].id);
            self.entries[slot.index()] = Entry::absent(0.into(), Timestamp::MIN);
            self.free.push(slot);
        }
        self.size_when_swept = self.slots.len();
        is_freed
    }

    /// By slot, whether an article is live or has yet to arrive.
    pub fn prospects(&self) -> Vec<bool> {
        self.entries.iter().map(|entry| entry.is_live || entry.article.is_none()).collect()
    }

    /// The least activity that a live article has, with a key to part articles of the same instant.
    fn cutoff(&self, now: Timestamp, live: &Live) -> (Timestamp, u64) {
        let present = self.entries.iter().filter(|entry| entry.article.is_some());
        let mut activity: Vec<_> = present.map(|entry| (entry.active, entry.key)).collect();
        let mut nth_latest = |n: usize| match n.checked_sub(1) {
            None => (Timestamp::MAX, 0),
            Some(_) if n >= activity.len() => (Timestamp::MIN, 0),
            Some(place) => *activity.select_nth_unstable_by(place, |a, b| b.cmp(a)).1,
        };
        (now.plus_seconds(-live.days * DAY), 0)
            .min(nth_latest(live.min_articles))
            .max(nth_latest(live.max_articles))
    }
}
