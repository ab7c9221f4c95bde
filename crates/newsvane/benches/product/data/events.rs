//! Readers and their visits. Readers are numbered as they first come, and the first are the keenest.

use std::collections::HashSet;

use newsvane_records::{Kind, Timestamp};
use rand::RngExt;
use serde::Serialize;

use super::articles::topic_of;
use super::random::flattened_zipf;
use super::size::EVENTS_A_READER;
use super::{DAY, Random, SPAN, Stream, TOPICS, World, article_id, zipf};

/// The reader with 50,000 events.
pub const HEAVY_READER: u64 = 999_999_999;
pub const REGULARS: u64 = 100;
/// The A/B test that the lists in the log took part in. Its arms are `a` and `b`.
pub const EXPERIMENT: &str = "trial";
/// The log is made a period at a time, each with this many events besides the heavy reader's.
pub const PERIOD_EVENTS: u64 = 2_000;
/// Leaves the first readers something to read.
const EVENTS_SPAN: f64 = SPAN - 10.0 * DAY;
/// The site has grown: two thirds of its events are this recent.
const BUSY_SPAN: f64 = 30.0 * DAY;
const LIST_LENGTH: usize = 10;
/// The heavy reader comes at a steady rate, and reads two of a list each time.
const HEAVY_VISIT: usize = LIST_LENGTH + 2;
const MEAN_AGE_WHEN_READ: f64 = DAY / 2.0;
const SECONDS_A_READ: f64 = 60.0;

#[derive(Clone, PartialEq, Eq, Hash, Serialize)]
pub struct Event {
    pub reader: String,
    pub article: String,
    pub kind: Kind,
    pub time: i64,
    pub list: Option<String>,
}

pub fn reader_id(number: u64) -> String {
    format!("r{number}")
}

impl World {
    /// The events of one period of the log, in order.
    pub(super) fn period(&self, period: u64) -> Vec<Event> {
        let random = &mut Stream::Period.of(period);
        let (oldest, newest) = (self.age_of_period(period), self.age_of_period(period + 1));
        let mut visit = |reader: &dyn Fn(&mut Random) -> u64| {
            let (reader, time) =
                (reader(random), self.end.plus_seconds(-random.random_range(newest..oldest)));
            self.visit(random, reader, time, SECONDS_A_READ.min(self.end.seconds_since(time) / 5.0))
        };
        let (mut events, mut readers) = (Vec::new(), period * PERIOD_EVENTS / EVENTS_A_READER);
        while (events.len() as u64) < PERIOD_EVENTS {
            let is_new = readers * EVENTS_A_READER <= period * PERIOD_EVENTS + events.len() as u64;
            events.extend(visit(&|random| {
                if is_new { readers } else { self.returning_reader(random, readers) }
            }));
            readers += u64::from(is_new);
        }
        events.truncate(PERIOD_EVENTS as usize);

        let heavy_events = self.size.heavy_events() as usize;
        let heavy_visits = heavy_events.div_ceil(HEAVY_VISIT) as f64;
        let heavy_visits_since = |age: f64| (age / EVENTS_SPAN * heavy_visits).round() as usize;
        for later_visits in heavy_visits_since(newest)..heavy_visits_since(oldest) {
            events
                .extend(visit(&|_| HEAVY_READER).into_iter().take(heavy_events - later_visits * HEAVY_VISIT));
        }
        events.sort_by_key(|event| event.time);
        events
    }

    /// Visits that are being made now, by the readers that `reader` draws.
    pub fn events_now(
        &self,
        random: &mut Random,
        count: usize,
        reader: impl Fn(&mut Random) -> u64,
    ) -> Vec<Event> {
        let visits = std::iter::repeat_with(|| {
            let reader = reader(random);
            self.visit(random, reader, Timestamp::now(), 0.0)
        });
        let mut made = HashSet::new();
        visits.flatten().filter(|event| made.insert(event.clone())).take(count).collect()
    }

    /// One of the first `readers`. The keenest have a few thousand events at either size.
    pub fn returning_reader(&self, random: &mut Random, readers: u64) -> u64 {
        flattened_zipf(random, readers, self.size.readers() as f32 / 1000.0)
    }

    /// One of a fixed few readers, in turn. They are drawn as visits are, so they have from a few events to thousands.
    pub fn regular(&self, turn: u64) -> String {
        reader_id(self.returning_reader(&mut Stream::Regular.of(turn % REGULARS), self.size.readers()))
    }

    /// Ages decay exponentially. Among the articles of a few hours, popularity follows Zipf's law.
    pub fn popular_article(&self, random: &mut Random, time: Timestamp) -> u64 {
        /// A prime, which scatters the ranks over an edition.
        const STRIDE: u64 = 7_919;
        let edition = (self.size.articles() / 1_200).max(2 * LIST_LENGTH as u64);
        let age = -MEAN_AGE_WHEN_READ * random.random_range(0.001..1.0_f64).ln();
        let first = self.latest_article_at(time.plus_seconds(-age)) / edition * edition;
        let article = first + zipf(random, edition) * STRIDE % edition;
        if article > self.latest_article_at(time) { article - edition } else { article }
    }

    fn age_of_period(&self, period: u64) -> f64 {
        let thirds_left = 3.0 * (1.0 - (period * PERIOD_EVENTS) as f64 / self.size.events() as f64);
        BUSY_SPAN * thirds_left.min(2.0) / 2.0 + (EVENTS_SPAN - BUSY_SPAN) * (thirds_left - 2.0).max(0.0)
    }

    /// Up to four reads. Four visits in ten take them from a list that is shown, and the rest come by links.
    fn visit(&self, random: &mut Random, reader: u64, time: Timestamp, seconds_a_read: f64) -> Vec<Event> {
        let (reads, has_list) = match reader {
            HEAVY_READER => (HEAVY_VISIT - LIST_LENGTH, true),
            _ => (1 + zipf(random, 4) as usize, random.random_bool(0.4)),
        };
        let mut articles = Vec::new();
        while articles.len() < if has_list { LIST_LENGTH } else { reads } {
            let is_to_taste = articles.len() < reads && random.random_bool(0.8);
            let article = if is_to_taste {
                self.liked_article(random, reader, time)
            } else {
                self.popular_article(random, time)
            };
            if !articles.contains(&article) {
                articles.push(article);
            }
        }
        let arm = ["a", "b"][reader as usize % 2];
        let list = has_list.then(|| format!("{:016x}.blend.{EXPERIMENT}.{arm}", random.random::<u64>()));
        let event = |article: u64, kind: Kind, step: usize| Event {
            reader: reader_id(reader),
            article: article_id(article),
            kind,
            time: time.plus_seconds(step as f64 * seconds_a_read).millis(),
            list: list.clone(),
        };
        let shown = articles.iter().filter(|_| has_list).map(|&article| event(article, Kind::Shown, 0));
        let read = articles.iter().zip(1..=reads).map(|(&article, step)| event(article, Kind::Read, step));
        shown.chain(read).collect()
    }

    /// A popular article on one of the reader's four topics, which share a language, if one turns up.
    fn liked_article(&self, random: &mut Random, reader: u64, time: Timestamp) -> u64 {
        let mut taste = Stream::Taste.of(reader);
        let topics = [(); 4].map(|()| taste.random_range(0..TOPICS / 3) * 3 + reader % 3);
        let liked = (0..40)
            .map(|_| self.popular_article(random, time))
            .find(|&article| topics.contains(&topic_of(article)));
        liked.unwrap_or_else(|| self.popular_article(random, time))
    }
}
