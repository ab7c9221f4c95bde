//! Tells an archive from news.
//!
//! An undated article dates from its arrival. But where articles usually have dates, a great many that arrive at once
//! without any are a back catalogue, and must not be taken for the newest on the site. Such a
//! *load* may come in many *parts*, each of which is the articles of one instant.

use foldhash::HashSet;
use newsvane_records::{Article, FeedId, Timestamp};

use super::{Analyzed, ArticleKey, Corpus, Document};
use crate::math::DAY;

const LEAST_ARTICLES: usize = 50;
/// Fewer than this at one instant are news, even in the middle of a load.
const LEAST_PART: usize = 5;
/// The seconds between two parts of one load, at most.
const PAUSE: f64 = 10.0;
/// How old each is taken to be. Age counts against an article up to this, and it is still live.
const AGE: f64 = 28.0 * DAY;
/// A site dates its articles if this many of its newest have a date in the last few days.
const LEAST_DATED: usize = 10;
const NEWEST: usize = 200;
const LAST_FEW_DAYS: f64 = 3.0 * DAY;

impl Corpus {
    /// The live articles that began a load which these go on with. They passed for news, and must be judged again.
    pub fn earlier_parts(&self, articles: &mut [Analyzed]) -> HashSet<ArticleKey> {
        let mut undated = undated_in_order(articles);
        let first = parts(&mut undated).find(|part| part.len() >= LEAST_PART).map(|part| part[0].date);
        let Some(arrival) = first.filter(|&arrival| self.has_dated_news(arrival)) else {
            return HashSet::default();
        };
        let mut earlier = HashSet::from_iter(self.load_until(arrival));
        for analyzed in undated {
            earlier.remove(&analyzed.article.id.fingerprint());
        }
        earlier
    }

    /// Ages those of some arriving articles that are a back catalogue.
    pub fn age_back_catalogue(&self, articles: &mut [Analyzed]) {
        let aged = |date: Timestamp| date.plus_seconds(-AGE);
        let mut undated = undated_in_order(articles);
        // A small part may be the end of a large one, or some of it sent again.
        let is_loaded =
            |part: &&mut [&mut Analyzed]| part.len() >= LEAST_PART || self.has_undated_at(aged(part[0].date));
        let mut parts = Vec::from_iter(parts(&mut undated).filter(is_loaded));
        for load in parts.chunk_by_mut(|a, b| b[0].date.seconds_since(a[0].date) <= PAUSE) {
            let arrival = load[0][0].date;
            let count = load.iter().map(|part| part.len()).sum::<usize>();
            if count + self.load_until(aged(arrival)).len() >= LEAST_ARTICLES && self.has_dated_news(arrival)
            {
                load.iter_mut().flat_map(|part| &mut **part).for_each(|one| one.date = aged(one.date));
            }
        }
    }

    /// The latest articles of a live load that is under way at a time.
    fn load_until(&self, time: Timestamp) -> Vec<ArticleKey> {
        let mut found = Vec::<&Document>::new();
        for ((date, _), slot) in self.index.before((time, u64::MAX)) {
            let reached = found.last().map_or(time, |document| document.date);
            if reached.seconds_since(date) > PAUSE || found.len() == NEWEST {
                break;
            }
            found.extend(Some(&self[slot]).filter(|document| is_undated(&document.article, &document.feeds)));
        }
        let parts = found.chunk_by(|a, b| a.date == b.date).filter(|part| part.len() >= LEAST_PART);
        parts.flatten().map(|document| document.key).collect()
    }

    fn has_undated_at(&self, time: Timestamp) -> bool {
        let mut at_that_time = self.index.after((time, 0)).take_while(|&((date, _), _)| date == time);
        at_that_time.any(|(_, slot)| is_undated(&self[slot].article, &self[slot].feeds))
    }

    fn has_dated_news(&self, now: Timestamp) -> bool {
        let newest = self.index.before((now, u64::MAX)).take(NEWEST);
        let dates = newest.filter_map(|(_, slot)| self[slot].article.published);
        dates.filter(|&date| now.seconds_since(date) <= LAST_FEW_DAYS).count() >= LEAST_DATED
    }
}

fn is_undated(article: &Article, feeds: &[FeedId]) -> bool {
    article.published.is_none() && feeds.is_empty()
}

fn undated_in_order(articles: &mut [Analyzed]) -> Vec<&mut Analyzed> {
    let mut undated = Vec::from_iter(articles.iter_mut().filter(|one| is_undated(&one.article, &one.feeds)));
    undated.sort_by_key(|analyzed| analyzed.date);
    undated
}

fn parts<'a, 'b>(undated: &'a mut [&'b mut Analyzed]) -> impl Iterator<Item = &'a mut [&'b mut Analyzed]> {
    undated.chunk_by_mut(|a, b| a.date == b.date)
}
