//! What is remembered of each feed between polls. It can all be fetched again, so no log carries it.

use newsvane_feeds::{Url, Validators};
use newsvane_records::{Id, Timestamp};
use newsvane_store::{View, Writer};
use serde::{Deserialize, Serialize};

use super::FeedStatus;
use crate::{FeedError, Result, choice_kinds};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct State {
    pub address: Url,
    /// The site counts as one.
    pub subscribers: u32,
    pub abandoned: Option<Abandoned>,
    pub validators: Validators,
    pub status: FeedStatus,
}

/// How the last subscriber left.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(super) struct Abandoned {
    pub time: Timestamp,
    /// The fingerprint of the reader, unless it was the site.
    pub by: Option<u64>,
}

/// An entry as it was at the last poll.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Seen {
    /// A digest of what the feed calls it.
    pub key: String,
    /// A digest of what a reader is shown of it, which is the same in every feed that agrees on that.
    pub text: String,
    /// A digest of the rest.
    pub labels: String,
    pub article: Id,
}

impl State {
    /// A feed that is due at once.
    pub fn new(address: Url) -> Self {
        let status = FeedStatus { next_poll: Timestamp::now(), ..FeedStatus::default() };
        let validators = Validators::default();
        Self { address, subscribers: 0, abandoned: None, validators, status }
    }

    pub fn of(view: &View, address: &str) -> Result<Option<Self>> {
        Ok(view.choice(choice_kinds::FEED_STATE, &digest(address))?)
    }

    pub fn all(view: &View) -> Result<Vec<Self>> {
        Ok(view.choices(choice_kinds::FEED_STATE)?.into_iter().map(|choice| choice.value).collect())
    }

    /// Whether the next poll is when the server asked for it, so that no reader may bring it forward.
    pub fn is_throttled(&self) -> bool {
        matches!(self.status.error, Some(FeedError::Status { retry_after: Some(_), .. }))
    }

    pub fn save(&self, writer: &mut Writer) -> Result<()> {
        Ok(writer.set_choice(choice_kinds::FEED_STATE, &digest(self.address.as_str()), self)?)
    }

    pub fn delete(&self, writer: &mut Writer) -> Result<()> {
        let key = digest(self.address.as_str());
        writer.delete_choice(choice_kinds::FEED_STATE, &key)?;
        writer.delete_choice(choice_kinds::FEED_ENTRIES, &key)?;
        Ok(())
    }
}

impl Seen {
    pub fn of(view: &View, address: &str) -> Result<Vec<Self>> {
        Ok(view.choice(choice_kinds::FEED_ENTRIES, &digest(address))?.unwrap_or_default())
    }

    pub fn save(writer: &mut Writer, address: &str, entries: &[Self]) -> Result<()> {
        Ok(writer.set_choice(choice_kinds::FEED_ENTRIES, &digest(address), &entries)?)
    }
}

/// Also stands for an address in keys and ids, which outlast an erasure in the change log and in events.
pub(super) fn digest(text: &str) -> String {
    blake3::hash(text.as_bytes()).to_hex()[..32].into()
}
