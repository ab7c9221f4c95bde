//! Counts of events by the hour. They go into snapshots, so they name no reader.

use std::collections::{BTreeMap, VecDeque};
use std::ops::AddAssign;

use newsvane_engine::Method;
use newsvane_records::{Event, Id, Kind, Timestamp};
use serde::{Deserialize, Serialize};

use crate::lists::method_of_list;

const HOURS_KEPT: usize = 31 * 24;
const UNKNOWN_KEPT: usize = 10;

/// The events of a stretch of time.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Counts {
    /// Events of every kind.
    pub events: u64,
    /// `read` events.
    pub reads: u64,
    /// `shown` events.
    pub shown: u64,
    /// Events whose article was not stored when they were taken in.
    pub orphans: u64,
    /// The events that name a list, by its method. Lists that the caller made have none.
    pub lists: BTreeMap<Option<Method>, Clicks>,
}

/// The events that name some lists.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Clicks {
    /// `shown` events.
    pub shown: u64,
    /// `read` events.
    pub reads: u64,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct HourlyCounts {
    pub(super) hours: BTreeMap<i64, Counts>,
    /// The unknown articles that were named last, the latest first.
    pub(super) unknown: VecDeque<Id>,
}

pub(super) fn hour_of(time: Timestamp) -> i64 {
    time.millis().div_euclid(3_600_000)
}

impl HourlyCounts {
    /// Any of their ids may be one that only an erased reader had named.
    pub fn forget_unknown_articles(&mut self) {
        self.unknown.clear();
    }

    pub fn count(&mut self, events: &[Event], is_unknown: impl Fn(&Id) -> bool) {
        for event in events {
            let is_orphan = is_unknown(&event.article);
            self.hours.entry(hour_of(event.time)).or_default().count(event, is_orphan);
            if is_orphan && !self.unknown.contains(&event.article) {
                self.unknown.push_front(event.article.clone());
                self.unknown.truncate(UNKNOWN_KEPT);
            }
        }
        while self.hours.len() > HOURS_KEPT {
            self.hours.pop_first();
        }
    }
}

impl Counts {
    fn count(&mut self, event: &Event, is_orphan: bool) {
        let clicks =
            Clicks { shown: (event.kind == Kind::Shown).into(), reads: (event.kind == Kind::Read).into() };
        self.events += 1;
        self.reads += clicks.reads;
        self.shown += clicks.shown;
        self.orphans += u64::from(is_orphan);
        if let Some(list) = event.list.as_ref().filter(|_| clicks != Clicks::default()) {
            *self.lists.entry(method_of_list(list)).or_default() += clicks;
        }
    }

    /// The events that name any list.
    pub fn in_lists(&self) -> Clicks {
        let mut all = Clicks::default();
        self.lists.values().for_each(|&clicks| all += clicks);
        all
    }
}

impl AddAssign<&Self> for Counts {
    fn add_assign(&mut self, other: &Self) {
        self.events += other.events;
        self.reads += other.reads;
        self.shown += other.shown;
        self.orphans += other.orphans;
        for (&method, &clicks) in &other.lists {
            *self.lists.entry(method).or_default() += clicks;
        }
    }
}

impl Clicks {
    /// Reads for each item shown. There is none if showings cannot all have been reported.
    pub fn rate(&self) -> Option<f64> {
        (self.shown > 0 && self.reads <= self.shown).then(|| self.reads as f64 / self.shown as f64)
    }
}

impl AddAssign for Clicks {
    fn add_assign(&mut self, other: Self) {
        self.shown += other.shown;
        self.reads += other.reads;
    }
}
