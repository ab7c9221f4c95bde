use std::convert::Infallible;
use std::hash::Hash;
use std::num::NonZeroU32;
use std::sync::Arc;
use std::time::{Duration, Instant};

use parking_lot::Mutex;
use quick_cache::sync::Cache;

/// The keys that are remembered. The cache keeps those that come often, which are the ones that matter.
const KEYS_TRACKED: usize = 100_000;

/// A token bucket for each key, in bounded memory.
pub struct Throttle<K> {
    interval: Duration,
    allowance: Duration,
    /// For each key, when its uses so far would have ended if they had kept to the rate.
    paid_until: Cache<K, Arc<Mutex<Instant>>>,
}

impl<K: Hash + Eq + Clone> Throttle<K> {
    /// Each key has up to `burst` tokens, and gains one every `interval`.
    pub fn new(interval: Duration, burst: NonZeroU32) -> Self {
        Self { interval, allowance: interval * burst.get(), paid_until: Cache::new(KEYS_TRACKED) }
    }

    /// Each key gains so many tokens an hour, and may use them all at once.
    pub fn hourly(tokens: NonZeroU32) -> Self {
        Self::new(Duration::from_secs(3600) / tokens.get(), tokens)
    }

    /// Takes tokens if the key has that many, and says whether it had.
    pub fn take(&self, key: &K, tokens: u32, now: Instant) -> bool {
        let fresh = || Ok::<_, Infallible>(Arc::new(Mutex::new(now)));
        let Ok(account) = self.paid_until.get_or_insert_with(key, fresh);
        let mut paid_until = account.lock();
        let next = now.max(*paid_until) + self.interval * tokens;
        let has_enough = next <= now + self.allowance;
        if has_enough {
            *paid_until = next;
        }
        has_enough
    }

    /// Returns a token that was taken for something that did not happen.
    pub fn give_back(&self, key: &K) {
        if let Some(account) = self.paid_until.get(key) {
            let mut paid_until = account.lock();
            *paid_until = paid_until.checked_sub(self.interval).unwrap_or(*paid_until);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_burst_passes_and_then_only_the_rate() {
        let throttle = Throttle::new(Duration::from_millis(100), NonZeroU32::new(3).unwrap());
        let start = Instant::now();
        let passed = |key, millis| {
            (0..9).filter(|_| throttle.take(&key, 1, start + Duration::from_millis(millis))).count()
        };
        assert_eq!([passed('a', 0), passed('a', 0), passed('b', 0)], [3, 0, 3]);
        throttle.give_back(&'a');
        assert_eq!([passed('a', 0), passed('b', 200), passed('b', 60_000)], [1, 2, 3]);
    }
}
