use std::net::IpAddr;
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
    pub fn fold(&self, address: IpAddr, event: &mut NewEvent, now: Timestamp) {
        if event.kind.unwrap_or_default() != Kind::Read {
            return;
        }
        let key = (subscriber(address), event.article.fingerprint());
        let first = self.0.get(&key).filter(|first| first.came.elapsed() < MEMORY).unwrap_or_else(|| {
            let first =
                FirstRead { came: Instant::now(), time: event.time.unwrap_or(now), list: event.list.take() };
            self.0.insert(key, first.clone());
            first
        });
        (event.time, event.list) = (Some(first.time), first.list);
    }
}
