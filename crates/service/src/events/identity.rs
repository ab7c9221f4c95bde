//! Ids for events that came with none, where the store could not otherwise tell a new one from a retry.

use foldhash::HashMap;
use newsvane_records::{Event, Id, Kind, Timestamp};

/// Bounds the memory of an import. A log in time order has its alike events side by side, so it loses next to none.
const REMEMBERED: usize = 500_000;

/// Counts the alike events of one batch or import that have no reader.
///
/// They are different people's, so each after the first gets its number for an id. Sent again, they get the same ones.
#[derive(Default)]
pub struct Copies(HashMap<(u64, Kind, Timestamp, u64), u32>);

impl Copies {
    pub fn tell_apart(&mut self, event: &mut Event) {
        if event.reader.is_some() || event.id.is_some() {
            return;
        }
        if self.0.len() == REMEMBERED {
            self.0.clear();
        }
        let likeness = (event.article.fingerprint(), event.kind, event.time, list_of(event));
        let earlier = self.0.entry(likeness).or_default();
        if *earlier > 0 {
            event.id = id_by_time(event, *earlier);
        }
        *earlier += 1;
    }
}

/// An id that a retry with the same time and list gets too.
pub fn id_by_time(event: &Event, copy: u32) -> Option<Id> {
    format!("t{}-{:x}-{copy}", event.time.millis(), list_of(event)).parse().ok()
}

fn list_of(event: &Event) -> u64 {
    event.list.as_ref().map_or(0, Id::fingerprint)
}
