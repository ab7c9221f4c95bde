use std::collections::{BTreeMap, BTreeSet};
use std::mem;
use std::time::{Duration, Instant};

use newsvane_records::Timestamp;
use parking_lot::Mutex;

use crate::Result;

/// A digest is fresh for this long, or for a multiple of the time that it took, so reloading a page costs little.
const FRESH: Duration = Duration::from_secs(2);
const FRESH_PER_COST: u32 = 20;

/// Figures that were worked out in the background.
#[derive(Clone, Debug)]
pub struct Digest<T> {
    /// The figures.
    pub value: T,
    /// When the work began, by the wall clock.
    pub made: Timestamp,
    /// Whether newer figures are on their way.
    pub is_stale: bool,
}

/// Answers with what it has, and notes what is to be worked out again. Nothing is done while nobody asks.
pub struct Digests<K, T> {
    /// Each with the moment at which it goes stale.
    known: Mutex<BTreeMap<K, (Digest<T>, Instant)>>,
    wanted: Mutex<BTreeSet<K>>,
}

impl<K, T> Default for Digests<K, T> {
    fn default() -> Self {
        Self { known: Mutex::default(), wanted: Mutex::default() }
    }
}

impl<K: Ord, T: Clone> Digests<K, T> {
    pub fn ask(&self, key: K) -> Option<Digest<T>> {
        let known = self.known.lock().get(&key).cloned();
        let digest = known.map(|(digest, expiry)| Digest { is_stale: expiry <= Instant::now(), ..digest });
        if digest.as_ref().is_none_or(|digest| digest.is_stale) {
            self.wanted.lock().insert(key);
        }
        digest
    }

    pub fn work_out(&self, work: impl Fn(&K) -> Result<T>) -> Result<()> {
        let wanted = mem::take(&mut *self.wanted.lock());
        for key in wanted {
            let (began, made) = (Instant::now(), Timestamp::now());
            let digest = Digest { value: work(&key)?, made, is_stale: false };
            let expiry = Instant::now() + FRESH.max(began.elapsed() * FRESH_PER_COST);
            // Whoever asked during the work is answered by it.
            self.wanted.lock().remove(&key);
            self.known.lock().insert(key, (digest, expiry));
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_what_was_asked_for_is_worked_out_and_only_once() {
        let digests = Digests::default();
        assert!(digests.ask(3).is_none());
        let asked_again_meanwhile = |&key: &u8| Ok(digests.ask(key).map_or(key * 2, |_| 0));
        digests.work_out(asked_again_meanwhile).unwrap();
        digests.work_out(|key| panic!("{key} is not wanted")).unwrap();
        assert_eq!(digests.ask(3).unwrap().value, 6);
    }
}
