//! What is remembered of each feed between polls. It can all be fetched again, so no log carries it.

use newsvane_feeds::{Url, Validators};
use newsvane_records::{FeedId, Timestamp};
use newsvane_store::{Feed, View, Writer};
use serde::{Deserialize, Serialize};

use super::FeedStatus;
use super::allowance::Account;
use crate::{Error, FeedError, Result};

#[derive(Clone, Debug)]
pub(super) struct State {
    pub id: FeedId,
    pub address: Url,
    /// The site counts as one.
    pub subscribers: u32,
    pub validators: Validators,
    pub status: FeedStatus,
    pub account: Account,
}

/// The part of a state for which the store has no columns.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
struct Polling {
    validators: Validators,
    site: Option<Url>,
    entries: usize,
    last_poll: Option<Timestamp>,
    last_success: Option<Timestamp>,
    failures: u32,
    error: Option<FeedError>,
    account: Account,
}

impl State {
    pub fn of(feed: Feed) -> Result<Self> {
        let Polling { validators, site, entries, last_poll, last_success, failures, error, account } =
            feed.polling()?;
        let Feed { id, address, title, subscribers, next_poll, .. } = feed;
        let status = FeedStatus { title, site, entries, last_poll, last_success, next_poll, failures, error };
        Ok(Self {
            id,
            address: address.parse().map_err(Error::internal)?,
            subscribers,
            validators,
            status,
            account,
        })
    }

    /// The state of a feed, unless nobody follows it any more.
    pub fn if_followed(view: &View, feed: FeedId) -> Result<Option<Self>> {
        view.feed(feed)?.filter(|feed| feed.subscribers > 0).map(Self::of).transpose()
    }

    /// Whether the next poll is when the server asked for it, so that no reader may bring it forward.
    pub fn is_throttled(&self) -> bool {
        matches!(self.status.error, Some(FeedError::Status { retry_after: Some(_), .. }))
    }

    pub fn save(&self, writer: &mut Writer) -> Result<()> {
        let Self { id, validators, status, account, .. } = self.clone();
        let FeedStatus { title, site, entries, last_poll, last_success, next_poll, failures, error } = status;
        let polling =
            Polling { validators, site, entries, last_poll, last_success, failures, error, account };
        Ok(writer.note_poll(id, title, next_poll, &polling)?)
    }
}
