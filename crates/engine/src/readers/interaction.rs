use newsvane_records::{Action, Kind, Timestamp};

use crate::corpus::ArticleKey;

/// All that has passed between one reader and one article. The order in which events arrive does not change it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Interaction {
    pub article: ArticleKey,
    /// The latest read, like or dislike; without one, the latest impression.
    pub time: Timestamp,
    /// When the verdict was reached: the latest opinion, or else the first read, or else the first impression.
    /// Repeats do not move it, so they do not reorder the history that a profile is folded from.
    pub judged_at: Timestamp,
    pub impressions: u8,
    pub is_read: bool,
    is_listed: bool,
    is_dismissed: bool,
    opinion: Option<Verdict>,
}

/// What a reader made of an article. There is only one, so a read that follows an impression leaves no trace of a skip.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Verdict {
    /// Read without having been recommended.
    Found,
    /// Read from a list.
    Clicked,
    Liked,
    /// Shown and not read.
    Skipped,
    Disliked,
}

impl Verdict {
    pub fn is_for(self) -> bool {
        matches!(self, Self::Found | Self::Clicked | Self::Liked)
    }

    /// An opinion counts as two reads or two skips.
    pub fn strength(self) -> f32 {
        if matches!(self, Self::Liked | Self::Disliked) { 2.0 } else { 1.0 }
    }
}

impl Interaction {
    pub(super) fn new(article: ArticleKey) -> Self {
        Self {
            article,
            time: Timestamp::MIN,
            judged_at: Timestamp::MAX,
            impressions: 0,
            is_read: false,
            is_listed: false,
            is_dismissed: false,
            opinion: None,
        }
    }

    /// There is none for an article that was only dismissed.
    pub fn verdict(&self) -> Option<Verdict> {
        match self.opinion {
            None if self.is_read && self.is_listed => Some(Verdict::Clicked),
            None if self.is_read => Some(Verdict::Found),
            None if self.impressions > 0 => Some(Verdict::Skipped),
            opinion => opinion,
        }
    }

    /// The reader has dealt with the article, so it is not offered again.
    pub fn is_settled(&self) -> bool {
        self.is_engaged() || self.is_dismissed
    }

    /// The reader has asked not to see the article.
    pub fn is_refused(&self) -> bool {
        self.is_dismissed || self.opinion == Some(Verdict::Disliked)
    }

    pub(super) fn record(&mut self, &Action { kind, time, is_listed, .. }: &Action) {
        if matches!(kind, Kind::Read | Kind::Like | Kind::Dislike) {
            if !self.is_engaged() {
                // The impressions' times no longer matter.
                (self.time, self.judged_at) = (time, time);
            }
            self.time = self.time.max(time);
        }
        match kind {
            Kind::Dismiss => self.is_dismissed = true,
            Kind::Shown => {
                self.impressions = self.impressions.saturating_add(1);
                if !self.is_engaged() {
                    self.time = self.time.max(time);
                    self.judged_at = self.judged_at.min(time);
                }
            }
            Kind::Read => {
                self.is_read = true;
                self.is_listed |= is_listed;
                if self.opinion.is_none() {
                    self.judged_at = self.judged_at.min(time);
                }
            }
            Kind::Like => self.judge(Verdict::Liked, time),
            Kind::Dislike => self.judge(Verdict::Disliked, time),
        }
    }

    fn is_engaged(&self) -> bool {
        self.is_read || self.opinion.is_some()
    }

    fn judge(&mut self, opinion: Verdict, time: Timestamp) {
        if self.opinion.is_none() || time >= self.judged_at {
            self.opinion = Some(opinion);
            self.judged_at = time;
        }
    }
}
