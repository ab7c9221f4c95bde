use newsvane_records::{Event, Kind, Timestamp};
use serde::{Deserialize, Serialize};

use crate::catalogue::Slot;

/// All that has passed between one reader and one article. The order in which events arrive does not change it.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Contact {
    pub article: Slot,
    /// The latest read, like or dislike; without one, the latest showing.
    pub time: Timestamp,
    pub showings: u8,
    pub is_read: bool,
    /// It was read from a list.
    pub is_listed: bool,
    pub is_dismissed: bool,
    pub opinion: Option<Opinion>,
    /// In Unix seconds, to keep a contact at 24 bytes.
    opinion_at: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Opinion {
    Like,
    Dislike,
}

impl Contact {
    pub(super) fn new(article: Slot) -> Self {
        let (is_read, is_listed, is_dismissed, opinion) = Default::default();
        Self {
            article,
            time: Timestamp::MIN,
            showings: 0,
            is_read,
            is_listed,
            is_dismissed,
            opinion,
            opinion_at: 0,
        }
    }

    /// The reader has dealt with the article, so it is not offered again.
    pub fn is_settled(&self) -> bool {
        self.is_engaged() || self.is_dismissed
    }

    /// The reader has asked not to see the article.
    pub fn is_refused(&self) -> bool {
        self.is_dismissed || self.opinion == Some(Opinion::Dislike)
    }

    pub(super) fn record(&mut self, event: &Event) {
        let was_engaged = self.is_engaged();
        match event.kind {
            Kind::Dismiss => self.is_dismissed = true,
            Kind::Shown => self.showings = self.showings.saturating_add(1),
            Kind::Read => (self.is_read, self.is_listed) = (true, self.is_listed || event.list.is_some()),
            Kind::Like => self.judge(Opinion::Like, event.time),
            Kind::Dislike => self.judge(Opinion::Dislike, event.time),
        }
        self.time = match (event.kind, was_engaged) {
            (Kind::Dismiss, _) | (Kind::Shown, true) => self.time,
            (Kind::Shown, false) | (_, true) => self.time.max(event.time),
            (_, false) => event.time,
        };
    }

    fn is_engaged(&self) -> bool {
        self.is_read || self.opinion.is_some()
    }

    fn judge(&mut self, opinion: Opinion, time: Timestamp) {
        let seconds = (time.millis() / 1000).clamp(0, u32::MAX.into()) as u32;
        if seconds >= self.opinion_at {
            (self.opinion, self.opinion_at) = (Some(opinion), seconds);
        }
    }
}
