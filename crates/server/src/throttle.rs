use std::net::{IpAddr, Ipv6Addr};
use std::num::NonZeroU32;
use std::sync::Arc;
use std::time::{Duration, Instant};

use parking_lot::Mutex;
use quick_cache::sync::Cache;

const ADDRESSES_TRACKED: usize = 100_000;

/// Limits the rate of requests from each address, in bounded memory.
pub struct Throttle {
    interval: Duration,
    allowance: Duration,
    /// For each address, when its requests so far would have ended if they had kept to the rate.
    paid_until: Cache<IpAddr, Arc<Mutex<Instant>>>,
}

impl Throttle {
    pub fn new(rate: NonZeroU32, burst: NonZeroU32) -> Self {
        let interval = Duration::from_secs(1) / rate.get();
        Self { interval, allowance: interval * burst.get(), paid_until: Cache::new(ADDRESSES_TRACKED) }
    }

    pub fn admits(&self, address: IpAddr, now: Instant) -> bool {
        let fresh = || Ok::<_, std::convert::Infallible>(Arc::new(Mutex::new(now)));
        let Ok(account) = self.paid_until.get_or_insert_with(&subscriber(address), fresh);
        let mut paid_until = account.lock();
        let next = now.max(*paid_until) + self.interval;
        let admitted = next <= now + self.allowance;
        if admitted {
            *paid_until = next;
        }
        admitted
    }
}

/// One IPv6 subscriber has a whole /64.
pub fn subscriber(address: IpAddr) -> IpAddr {
    match address {
        IpAddr::V6(address) => Ipv6Addr::from_bits(address.to_bits() >> 64 << 64).into(),
        address => address,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn address(text: &str) -> IpAddr {
        text.parse().unwrap()
    }

    #[test]
    fn a_burst_passes_and_then_only_the_rate() {
        let throttle = Throttle::new(NonZeroU32::new(10).unwrap(), NonZeroU32::new(3).unwrap());
        let start = Instant::now();
        let passed = |from, millis| {
            (0..9).filter(|_| throttle.admits(address(from), start + Duration::from_millis(millis))).count()
        };
        assert_eq!(passed("2001:db8::1", 0), 3);
        assert_eq!(passed("2001:db8::2", 0), 0);
        assert_eq!(passed("192.0.2.1", 0), 3);
        assert_eq!(passed("192.0.2.1", 200), 2);
        assert_eq!(passed("192.0.2.1", 60_000), 3);
    }
}
