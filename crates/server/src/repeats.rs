use std::net::IpAddr;
use std::ops::RangeInclusive;
use std::time::{Duration, Instant};

use newsvane_records::{Id, Kind, Timestamp};
use newsvane_service::NewEvent;
use quick_cache::Weighter;
use quick_cache::sync::Cache;

use crate::throttle::subscriber;

const CAPACITY_BYTES: u64 = 32 << 20;
const MEMORY: Duration = Duration::from_secs(3600);

/// Lets each address read an article anonymously once an hour.
///
/// The engine counts a reader's read once, but cannot tell anonymous reads apart, and anyone can send those.
pub struct Repeats(Cache<(IpAddr, u64), FirstRead, BySize>);

#[derive(Clone)]
struct FirstRead {
    came: Instant,
    time: Timestamp,
    list: Option<Id>,
}

#[derive(Clone)]
struct BySize;

impl<K> Weighter<K, FirstRead> for BySize {
    fn weight(&self, _: &K, read: &FirstRead) -> u64 {
        128 + read.list.as_ref().map_or(0, |list| list.len() as u64)
    }
}

impl Repeats {
    pub fn new() -> Self {
        Self(Cache::with_weighter(1_024, CAPACITY_BYTES, BySize))
    }

    /// Gives a repeated read the time and list of the first, so that the store takes it for the same event.
    ///
    /// A first read whose time is not among the `allowed` is forgotten, or its repeats would be refused too.
    pub fn fold(
        &self,
        address: IpAddr,
        event: &mut NewEvent,
        now: Timestamp,
        allowed: &RangeInclusive<Timestamp>,
    ) {
        if event.kind.unwrap_or_default() != Kind::Read {
            return;
        }
        let key = (subscriber(address), event.article.fingerprint());
        let stands = |first: &FirstRead| first.came.elapsed() < MEMORY && allowed.contains(&first.time);
        match self.0.get(&key).filter(stands) {
            Some(first) => (event.time, event.list) = (Some(first.time), first.list),
            None => {
                let time = *event.time.get_or_insert(now);
                self.0.insert(key, FirstRead { came: Instant::now(), time, list: event.list.clone() });
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_refused_time_is_not_passed_on_to_later_reads() {
        let (repeats, at) = (Repeats::new(), Timestamp::from_seconds);
        let folded = |seconds| {
            let mut event = NewEvent { time: Some(at(seconds)), ..NewEvent::new(None, 1.into(), Kind::Read) };
            repeats.fold([192, 0, 2, 1].into(), &mut event, at(50), &(at(0)..=at(100)));
            event.time
        };
        assert_eq!([999, 10, 20].map(folded), [999, 10, 10].map(|seconds| Some(at(seconds))));
    }
}
