//! When a log took place.

use newsvane_ingest::Record;
use newsvane_records::{Quartiles, Timestamp};

/// Followers take events this far behind the store's latest in their stride.
const FOLLOWED_LATENESS_SECONDS: f64 = 3600.0;
/// This many old events show that a log is old, even beside live traffic and however many articles it has.
const TELLING_EVENTS: usize = 10;
/// Outliers are judged by up to this many times.
const SAMPLE: usize = 4096;

/// The times of a log's records.
#[derive(Default)]
pub struct Span {
    events: Times,
    published: Times,
    undated_articles: usize,
}

#[derive(Default)]
struct Times {
    count: usize,
    earliest: Option<Timestamp>,
    latest: Option<Timestamp>,
    /// The latest of each run of times. A run is as long as it takes to keep these few.
    sample: Vec<Timestamp>,
    doublings: u32,
}

impl Span {
    pub fn cover(&mut self, records: &[Record]) {
        for record in records {
            match record {
                Record::Article { article, provenance } => {
                    match article.published.or(provenance.first_seen) {
                        Some(date) => self.published.push(date),
                        None => self.undated_articles += 1,
                    }
                }
                Record::Event(event) => self.events.push(event.time),
                _ => {}
            }
        }
    }

    pub fn latest_event(&self) -> Option<Timestamp> {
        self.events.latest
    }

    /// Undated articles arrive as the log ends or, if too little of it is dated to tell, with what is stored.
    pub fn default_arrival(&self, store_latest: Option<Timestamp>) -> Option<Timestamp> {
        let is_telling = self.events.count >= TELLING_EVENTS.min(self.undated_articles);
        let by_events = self.events.end().filter(|&end| is_telling || Some(end) >= store_latest);
        let by_articles = || self.published.end().filter(|_| self.published.count >= self.undated_articles);
        by_events.or_else(by_articles).or(store_latest.filter(is_set))
    }

    /// Whether events come so long before the store's latest that followers cannot take them in order.
    pub fn is_late(&self, store_latest: Option<Timestamp>) -> bool {
        let lateness =
            store_latest.zip(self.events.earliest).map(|(latest, ours)| latest.seconds_since(ours));
        lateness.is_none_or(|seconds| seconds > FOLLOWED_LATENESS_SECONDS)
    }
}

impl Times {
    fn push(&mut self, time: Timestamp) {
        self.earliest = Some(self.earliest.map_or(time, |earliest| earliest.min(time)));
        self.latest = self.latest.max(Some(time));
        if self.count >> self.doublings == SAMPLE {
            self.sample = self.sample.chunks(2).map(|pair| pair[0].max(pair[1])).collect();
            self.doublings += 1;
        }
        match self.sample.get_mut(self.count >> self.doublings) {
            Some(latest) => *latest = time.max(*latest),
            None => self.sample.push(time),
        }
        self.count += 1;
    }

    /// The latest time that is no outlier.
    fn end(&self) -> Option<Timestamp> {
        let fences = Quartiles::of(self.sample.clone())?.fences();
        self.sample.iter().copied().filter(|time| fences.contains(time)).max().filter(is_set)
    }
}

/// Zero is what a clock says that was never set.
fn is_set(time: &Timestamp) -> bool {
    time.millis() != 0
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_log_ends_with_its_last_time_that_is_no_outlier() {
        let mut times = Times::default();
        for second in 1..=50_000 {
            times.push(Timestamp::from_seconds(if second == 777 { 1_800_000_000 } else { second }));
        }
        assert_eq!(times.end(), Some(Timestamp::from_seconds(50_000)));
    }
}
