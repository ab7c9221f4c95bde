//! Tells an archive from news.
//!
//! An undated article dates from its arrival. But where articles usually have dates, a great many that arrive at once
//! without any are a back catalogue, and must not be taken for the newest on the site.

use newsvane_records::Timestamp;

use super::{Analyzed, Corpus};
use crate::math::DAY;

const LEAST_ARTICLES: usize = 50;
/// How old each is taken to be.
const AGE: f64 = 7.0 * DAY;
/// A site dates its articles if this many of its newest have a date in the last few days.
const LEAST_DATED: usize = 10;
const NEWEST: usize = 200;
const LAST_FEW_DAYS: f64 = 3.0 * DAY;

impl Corpus {
    /// Ages those of some arriving articles that are a back catalogue.
    pub fn age_back_catalogue(&self, articles: &mut [Analyzed]) {
        let is_undated =
            |analyzed: &&mut Analyzed| analyzed.article.published.is_none() && analyzed.feeds.is_empty();
        let mut undated = Vec::from_iter(articles.iter_mut().filter(is_undated));
        undated.sort_by_key(|analyzed| analyzed.date);
        for batch in undated.chunk_by_mut(|a, b| a.date == b.date) {
            let (arrival, aged) = (batch[0].date, batch[0].date.plus_seconds(-AGE));
            // A large batch comes in parts, of which the last may be small.
            if self.has_undated_at(aged) || (batch.len() >= LEAST_ARTICLES && self.has_dated_news(arrival)) {
                batch.iter_mut().for_each(|analyzed| analyzed.date = aged);
            }
        }
    }

    fn has_undated_at(&self, time: Timestamp) -> bool {
        let at_that_time = self.index.after((time, 0)).take_while(|&((date, _), _)| date == time);
        at_that_time.take(LEAST_ARTICLES).filter(|&(_, slot)| self[slot].article.published.is_none()).count()
            == LEAST_ARTICLES
    }

    fn has_dated_news(&self, now: Timestamp) -> bool {
        let newest = self.index.before((now, u64::MAX)).take(NEWEST);
        let dates = newest.filter_map(|(_, slot)| self[slot].article.published);
        dates.filter(|&date| now.seconds_since(date) <= LAST_FEW_DAYS).count() >= LEAST_DATED
    }
}
