//! What one member of the public may add to the store in an hour. Each node keeps its own accounts.

use std::net::IpAddr;
use std::time::Instant;

use newsvane_records::Id;

use crate::{Caller, Error, Limits, Result, Role, Throttle};

/// So much text costs what a plain event does.
const BYTES_AN_EVENT: usize = 256;

/// Whose quota a request is charged to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Sender {
    /// Site keys are public and visitors' tokens are free, so only the address tells one person from many.
    Address(IpAddr),
    /// The fingerprint of a reader who has signed in, and whom the site therefore vouches for.
    Reader(u64),
}

/// Every sender's quotas.
pub struct Quotas {
    tokens: Throttle<Sender>,
    events: Throttle<Sender>,
    unknown_articles: Throttle<Sender>,
}

impl Sender {
    /// There is none for the site's own keys, which have no quota.
    pub fn of(caller: &Caller, address: Option<IpAddr>) -> Option<Self> {
        match caller.role() {
            Role::Admin | Role::Monitor => None,
            Role::Reader { id, visitor: false } => Some(Self::Reader(Id::fingerprint(id))),
            Role::Reader { .. } | Role::Site => address.map(Self::Address),
        }
    }
}

impl Quotas {
    pub(crate) fn new(limits: &Limits) -> Self {
        Self {
            tokens: Throttle::hourly(limits.hourly_tokens),
            events: Throttle::hourly(limits.hourly_events),
            unknown_articles: Throttle::hourly(limits.hourly_unknown_articles),
        }
    }

    /// Charges for a new visitor's token.
    pub fn charge_token(&self, sender: Option<Sender>) -> Result<()> {
        charge(
            &self.tokens,
            sender,
            1,
            "this address has had its visitors' tokens for now: see limits.hourly_tokens",
        )
    }

    /// Charges for storing so many records, which hold so much text between them.
    pub fn charge_records(&self, sender: Option<Sender>, records: usize, bytes: usize) -> Result<()> {
        let cost = u32::try_from(records.max(bytes / BYTES_AN_EVENT)).unwrap_or(u32::MAX);
        charge(
            &self.events,
            sender,
            cost,
            "this sender has stored all that it may for now: see limits.hourly_events",
        )
    }

    /// Whether a sender may name one more article that has not arrived.
    pub(crate) fn admits_unknown_article(&self, sender: Sender) -> bool {
        self.unknown_articles.take(&sender, 1, Instant::now())
    }
}

fn charge(quota: &Throttle<Sender>, sender: Option<Sender>, cost: u32, refusal: &'static str) -> Result<()> {
    match sender {
        Some(sender) if !quota.take(&sender, cost, Instant::now()) => Err(Error::OverQuota(refusal)),
        _ => Ok(()),
    }
}
