//! Bounds the articles that are in memory only because a reader has met them.

use super::{Catalogue, Slot};
use crate::settings::Live;

impl Catalogue {
    /// Keeps the text of no more retired articles than may be live. The others keep only their slots.
    ///
    /// Without this, one crawler that never leaves would hold every article ever published.
    pub fn shed_retired(&mut self, live: &Live) {
        let slots = (0..self.entries.len() as u32).map(Slot);
        let is_retired =
            |&slot: &Slot| self[slot].article.is_some() && !self[slot].is_live && !self[slot].is_newly_put;
        let mut retired: Vec<Slot> = slots.filter(is_retired).collect();
        let Some(excess @ 1..) = retired.len().checked_sub(live.max_articles) else { return };
        retired.select_nth_unstable_by_key(excess - 1, |&slot| (self[slot].active, self[slot].key));
        retired[..excess].iter().for_each(|&slot| self.vacate(slot));
        self.version += 1;
    }
}
