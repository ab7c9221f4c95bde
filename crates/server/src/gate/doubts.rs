//! Telling the operator that visitors may be sharing their proxy's address.

use std::net::IpAddr;
use std::time::{Duration, Instant};

use parking_lot::Mutex;
use prometheus_client::encoding::EncodeLabelSet;
use prometheus_client::metrics::counter::Counter;
use prometheus_client::metrics::family::Family;

use super::proxies::Doubt;

/// Anybody can raise a doubt, and must not be able to fill the log.
const WARNING_INTERVAL: Duration = Duration::from_secs(600);

#[derive(Clone, Debug, PartialEq, Eq, Hash, EncodeLabelSet)]
pub struct Labels {
    cause: &'static str,
}

#[derive(Default)]
pub struct Doubts {
    pub counts: Family<Labels, Counter>,
    /// For each kind of doubt.
    last_warnings: Mutex<[Option<Instant>; 3]>,
}

impl Doubts {
    pub fn report(&self, address: IpAddr, doubt: Doubt) {
        let (cause, advice) = match doubt {
            Doubt::Unlisted => (
                "unlisted",
                "this address forwards requests but is not a listed proxy, so all visitors behind it count as one. \
                 If it is yours, add it to server.proxies or NEWSVANE_PROXIES, and have it send X-Forwarded-For",
            ),
            Doubt::Missing => (
                "missing",
                "this address sends no X-Forwarded-For. If it is a proxy or a container's gateway, all visitors \
                 behind it count as one: have a proxy set that header, or take it out of server.proxies",
            ),
            Doubt::Unreadable => (
                "unreadable",
                "this proxy's X-Forwarded-For does not end in an address, so all visitors behind it count as one",
            ),
        };
        self.counts.get_or_create(&Labels { cause }).inc();
        if self.is_warning_due(doubt) {
            tracing::warn!(%address, cause, "{advice}");
        }
    }

    fn is_warning_due(&self, doubt: Doubt) -> bool {
        let last = &mut self.last_warnings.lock()[doubt as usize];
        let is_due = last.is_none_or(|last| last.elapsed() >= WARNING_INTERVAL);
        if is_due {
            *last = Some(Instant::now());
        }
        is_due
    }
}
