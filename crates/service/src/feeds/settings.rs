use std::num::{NonZeroU8, NonZeroU16, NonZeroU32};
use std::time::Duration;

use newsvane_feeds::{AddressRule, Fetcher, IpNetwork, Limits, Proxies};
use serde::Deserialize;

/// How feeds are polled.
#[derive(Clone, Debug, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct FeedSettings {
    /// Whether a server polls in the background.
    pub poll: bool,
    /// The time between polls of a feed that is well.
    pub interval_minutes: NonZeroU32,
    /// The time that one fetch may take.
    pub timeout_seconds: NonZeroU16,
    /// The size of a feed or a page, once it is decompressed.
    pub max_megabytes: NonZeroU16,
    /// The subscriptions of one reader, or of the site.
    pub max_subscriptions: usize,
    /// The entries, new or edited, that one reader's feeds may bring in a day.
    pub daily_entries: usize,
    /// The size of the stored articles of one reader's feeds.
    pub stored_megabytes: u32,
    /// The feeds that are fetched at once.
    pub parallel: NonZeroU8,
    /// Whether to fetch the page of an entry that has little text, and take the article from that.
    pub full_text: bool,
    /// Whether feeds may be on loopback or a private network. Every reader can then reach those.
    pub allow_private_addresses: bool,
    /// The private addresses and ranges that feeds may be on, if not all may.
    pub allowed_ranges: Vec<IpNetwork>,
}

impl Default for FeedSettings {
    fn default() -> Self {
        Self {
            poll: true,
            interval_minutes: const { NonZeroU32::new(30).unwrap() },
            timeout_seconds: const { NonZeroU16::new(30).unwrap() },
            max_megabytes: const { NonZeroU16::new(16).unwrap() },
            max_subscriptions: 2000,
            daily_entries: 50_000,
            stored_megabytes: 4000,
            parallel: const { NonZeroU8::new(8).unwrap() },
            full_text: false,
            allow_private_addresses: false,
            allowed_ranges: Vec::new(),
        }
    }
}

impl FeedSettings {
    pub(super) fn interval_seconds(&self) -> f64 {
        60.0 * f64::from(self.interval_minutes.get())
    }

    pub(super) fn timeout(&self) -> Duration {
        Duration::from_secs(self.timeout_seconds.get().into())
    }

    pub(super) fn address_rule(&self) -> AddressRule {
        if self.allow_private_addresses {
            AddressRule::waived()
        } else {
            AddressRule::allowing(self.allowed_ranges.iter().copied())
        }
    }

    pub(super) fn fetcher(&self) -> Fetcher {
        let limits = Limits { time: self.timeout(), bytes: u64::from(self.max_megabytes.get()) << 20 };
        Fetcher::new(limits, self.address_rule(), Proxies::from_environment())
    }
}
