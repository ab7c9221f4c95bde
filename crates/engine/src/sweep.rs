//! Keeps the corpus to a window of recent activity.
//!
//! The site has a window, and so has each reader who follows feeds. Readers share a budget of their own, of which
//! each gets an equal part if it runs short. So nobody's feeds can push out the site's articles or another reader's.

use std::cmp::Reverse;

use foldhash::HashSet;
use newsvane_records::{FeedId, Timestamp};
use serde::{Deserialize, Serialize};

use crate::corpus::{Facet, Renumbering, Slot};
use crate::math::DAY;
use crate::settings::Live;
use crate::{Settings, State};

/// This many of a followed feed's latest articles are live however old, so that a slow blog still shows.
const LATEST_OF_A_FEED: usize = 10;
/// Revisions are forgotten by a sweep, which is therefore due after this many.
const MAX_REVISIONS: usize = 100_000;

/// What the last sweep found.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Window {
    /// An article of the site's that was last active before this is not live.
    pub horizon: Timestamp,
    swept_at: Timestamp,
    slots: usize,
}

impl Default for Window {
    fn default() -> Self {
        Self { horizon: Timestamp::MIN, swept_at: Timestamp::MIN, slots: 0 }
    }
}

impl State {
    pub(crate) fn is_sweep_due(&self, live: &Live) -> bool {
        let is_crowded = self.corpus.len().saturating_sub(self.window.slots) > live.max_articles / 8 + 64;
        is_crowded
            || self.clock.seconds_since(self.window.swept_at) > DAY
            || self.corpus.has_drifted()
            || self.corpus.revision() > MAX_REVISIONS
    }

    /// Evicts what has been idle too long, and renews the words' weights if they have drifted.
    pub(crate) fn sweep(&mut self, readers_feeds: &[Vec<FeedId>], settings: &Settings) {
        let survivors = Survivors::new(self, &settings.live);
        let (site, horizon) = survivors.of_site();
        let mut is_kept = vec![false; self.corpus.len()];
        let promoted =
            self.corpus.curations.promotions(self.clock).filter_map(|(key, _)| self.corpus.slot(key));
        for slot in site.into_iter().chain(promoted).chain(survivors.awaited()) {
            is_kept[slot.index()] = true;
        }
        for slot in survivors.of_readers(readers_feeds, &is_kept) {
            is_kept[slot.index()] = true;
        }
        let since = survivors.since;

        let slots = Renumbering::keeping(is_kept.into_iter());
        self.corpus.sweep(&slots);
        self.crowd.renumber(&slots);
        self.crowd.reads.recount_readers(since, settings.blend.small_crowd);
        self.window = Window { horizon, swept_at: self.clock, slots: self.corpus.len() };
    }
}

/// Chooses the articles that stay.
struct Survivors<'a> {
    state: &'a State,
    live: &'a Live,
    /// What has been active since then is recent.
    since: Timestamp,
    /// Every slot, the one with the best claim to stay first.
    order: Vec<Slot>,
    /// By slot, its position in that order.
    positions: Vec<u32>,
}

impl<'a> Survivors<'a> {
    fn new(state: &'a State, live: &'a Live) -> Self {
        let since = state.clock.plus_seconds(-live.days * DAY);
        let mut survivors =
            Self { state, live, since, order: Vec::new(), positions: vec![0; state.corpus.len()] };
        let yesterday = state.clock.plus_seconds(-DAY).max(since);
        let mut order = Vec::from_iter((0..state.corpus.len()).map(Slot::at));
        order.sort_by_cached_key(|&slot| {
            let is_being_read = state.crowd.counts.of(slot).last_read >= Some(yesterday);
            // Unlike an undated one, which may be any age.
            let is_news = state.corpus.get(slot).and_then(|found| found.article.published) >= Some(yesterday);
            Reverse((
                is_being_read,
                is_news,
                survivors.last_active(slot),
                state.corpus.get(slot).map(|found| found.key),
            ))
        });
        for (slot, position) in order.iter().zip(0..) {
            survivors.positions[slot.index()] = position;
        }
        Self { order, ..survivors }
    }

    /// The site's articles that stay, and the least activity that another would need to join them.
    fn of_site(&self) -> (Vec<Slot>, Timestamp) {
        let corpus = &self.state.corpus;
        let feeds = Vec::from_iter(corpus.site_feeds.keys().copied());
        let mut slots = self.wanted(corpus.index.with_facet(Facet::NoFeed), &feeds);
        slots.truncate(self.live.max_articles);
        let last_active =
            |position: usize| slots.get(position).map_or(Timestamp::MIN, |&slot| self.last_active(slot));
        let by_minimum = self.live.min_articles.checked_sub(1).map_or(Timestamp::MAX, last_active);
        let horizon = self.since.min(by_minimum).max(last_active(self.live.max_articles - 1));
        // However full the corpus is, what is read or published today may join it.
        (slots, horizon.min(self.state.clock.plus_seconds(-DAY).max(self.since)))
    }

    /// The further articles that stay for readers. Each reader's first goes before anybody's second.
    fn of_readers(&self, readers_feeds: &[Vec<FeedId>], is_kept: &[bool]) -> Vec<Slot> {
        // Feeds that nobody follows count as one reader's, so that following one again brings its articles back.
        let followed = HashSet::from_iter(readers_feeds.iter().flatten());
        let corpus = &self.state.corpus;
        let unfollowed = corpus.index.facets().filter_map(|facet| match facet {
            Facet::Feed(feed) if !followed.contains(&feed) && !corpus.site_feeds.contains_key(&feed) => {
                Some(feed)
            }
            _ => None,
        });
        let mut turns: Vec<Option<usize>> = vec![None; is_kept.len()];
        for feeds in readers_feeds.iter().chain([&unfollowed.collect()]) {
            for (turn, slot) in self.wanted(&[], feeds).into_iter().enumerate() {
                let earliest = &mut turns[slot.index()];
                *earliest = Some(earliest.map_or(turn, |earliest| earliest.min(turn)));
            }
        }
        let is_wanted = |slot: &Slot| turns[slot.index()].is_some() && !is_kept[slot.index()];
        let mut slots = Vec::from_iter(self.order.iter().copied().filter(is_wanted));
        slots.sort_by_key(|slot| turns[slot.index()]);
        slots.truncate(self.live.max_articles);
        slots
    }

    /// The counts of an article that has not arrived wait for it, within the same bounds.
    fn awaited(&self) -> impl Iterator<Item = Slot> {
        let is_awaited =
            |&slot: &Slot| self.state.corpus.get(slot).is_none() && self.last_active(slot) >= self.since;
        self.order.iter().copied().filter(is_awaited).take(self.live.max_articles)
    }

    /// Of some articles and those of some feeds, the ones that would be live if there were room, in order.
    fn wanted(&self, articles: &[Slot], feeds: &[FeedId]) -> Vec<Slot> {
        let position = |slot: &Slot| self.positions[slot.index()];
        let mut all = Vec::from_iter(articles.iter().map(position));
        let mut latest = HashSet::default();
        for &feed in feeds {
            let mut own =
                Vec::from_iter(self.state.corpus.index.with_facet(Facet::Feed(feed)).iter().map(position));
            own.sort_unstable();
            latest.extend(own.iter().take(LATEST_OF_A_FEED).copied());
            all.append(&mut own);
        }
        all.sort_unstable();
        all.dedup();
        let stays = |&(count, position): &(usize, u32)| {
            count < self.live.min_articles
                || self.last_active(self.order[position as usize]) >= self.since
                || latest.contains(&position)
        };
        all.into_iter().enumerate().filter(stays).map(|(_, position)| self.order[position as usize]).collect()
    }

    /// Its date or its latest event.
    fn last_active(&self, slot: Slot) -> Timestamp {
        let date = self.state.corpus.get(slot).map(|document| document.date);
        date.max(self.state.crowd.counts.of(slot).last_event).unwrap_or(Timestamp::MIN)
    }
}
