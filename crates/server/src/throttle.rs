use std::net::{IpAddr, Ipv6Addr};
use std::num::NonZeroU32;
use std::sync::Arc;
use std::time::{Duration, Instant};

use axum::http::HeaderMap;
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

/// The nearest hop that is not one of our proxies. Anything before it is the client's own claim.
pub fn client_address(peer: IpAddr, headers: &HeaderMap, proxies: &[IpAddr]) -> IpAddr {
    let lines = headers.get_all("x-forwarded-for").into_iter().map(|line| line.to_str().unwrap_or_default());
    let mut hops = lines.flat_map(|line| line.split(',')).rev().map(|hop| hop.trim().parse::<IpAddr>());
    let mut client = peer.to_canonical();
    while proxies.contains(&client)
        && let Some(Ok(hop)) = hops.next()
    {
        client = hop.to_canonical();
    }
    client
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

    #[test]
    fn only_our_own_proxies_are_believed() {
        let mut headers = HeaderMap::new();
        headers.insert("x-forwarded-for", "192.0.2.1, 192.0.2.2".parse().unwrap());
        let client = |peer| client_address(address(peer), &headers, &[address("127.0.0.1")]);
        assert_eq!(client("127.0.0.1"), address("192.0.2.2"));
        assert_eq!(client("192.0.2.9"), address("192.0.2.9"));
    }
}
