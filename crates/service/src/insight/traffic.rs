use newsvane_records::{Id, Timestamp};
use serde::Deserialize;

use super::hourly::hour_of;
use super::{Counts, HourlyCounts, Insight};
use crate::{Admin, Result};

/// How far back to look.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Period {
    /// 24 hours, hour by hour.
    Day,
    /// 7 days, in steps of 6 hours.
    #[default]
    Week,
    /// 30 days, day by day.
    Month,
}

/// The events of a period.
#[derive(Clone, Debug, PartialEq)]
pub struct Traffic {
    /// The whole period.
    pub total: Counts,
    /// Its steps, each with its start, in order. The last may be unfinished.
    pub steps: Vec<(Timestamp, Counts)>,
    /// Whether the period ends at the last event, as nothing has happened in the one that ends now.
    pub is_past: bool,
    /// Some of the articles that events named last and that are still not stored.
    pub unknown: Vec<Id>,
}

impl Period {
    /// The number of steps, and the hours in each.
    fn steps(self) -> (i64, i64) {
        match self {
            Self::Day => (24, 1),
            Self::Week => (28, 6),
            Self::Month => (30, 24),
        }
    }
}

impl Insight {
    /// The events of the latest period that has any.
    pub fn traffic(&self, _: &Admin, period: Period) -> Result<Traffic> {
        let now = self.node.now();
        let mut traffic = self.node.with_hourly_counts(|hourly| hourly.traffic(period, now));
        let (view, unknown) = (self.node.read()?, Vec::from_iter(&traffic.unknown));
        let (arrived, of_feeds) = (view.articles(&unknown)?, view.carriers(&unknown)?);
        // One that has been deleted from a feed is no mismatch of ids, and its link may be private.
        traffic.unknown.retain(|id| of_feeds.iter().all(|(carried, _)| carried != id));
        traffic.unknown.retain(|id| arrived.iter().all(|dated| dated.article.id != *id));
        Ok(traffic)
    }
}

impl HourlyCounts {
    fn traffic(&self, period: Period, now: Timestamp) -> Traffic {
        let (count, hours) = period.steps();
        let present = hour_of(now).div_euclid(hours);
        let latest = self.hours.last_key_value().map(|(hour, _)| hour.div_euclid(hours));
        let last = latest.filter(|&latest| latest <= present - count).unwrap_or(present);
        let mut total = Counts::default();
        let steps = Vec::from_iter((last - count + 1..=last).map(|step| {
            let mut sum = Counts::default();
            self.hours.range(step * hours..(step + 1) * hours).for_each(|(_, counts)| sum += counts);
            total += &sum;
            (Timestamp::from_seconds(step * hours * 3600), sum)
        }));
        Traffic { total, steps, is_past: last != present, unknown: self.unknown.iter().cloned().collect() }
    }
}

#[cfg(test)]
mod tests {
    use newsvane_records::{Event, Kind};

    use super::*;

    fn hour(number: i64) -> Timestamp {
        Timestamp::from_seconds(number * 3600)
    }

    #[test]
    fn a_period_ends_now_unless_that_would_leave_it_empty() {
        let mut hourly = HourlyCounts::default();
        let read = |number| Event::new(None, "a".parse().unwrap(), Kind::Read, hour(number));
        hourly.count(&Vec::from_iter((0..1000).map(read)), |_| false);
        let day_to = |now| {
            let Traffic { total, steps, is_past, .. } = hourly.traffic(Period::Day, hour(now));
            (total.reads, steps[0].0, is_past)
        };
        assert_eq!(day_to(999), (24, hour(976), false));
        assert_eq!(day_to(1022), (1, hour(999), false));
        assert_eq!(day_to(1023), (24, hour(976), true));
        assert_eq!(hourly.traffic(Period::Month, hour(999)).total.reads, 29 * 24 + 16);
        assert_eq!(hourly.hours.len(), 31 * 24);
    }
}
