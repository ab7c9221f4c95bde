//! From a feed that has been read to the entries that are worth writing.

use std::time::Instant;

use foldhash::{HashMap, HashSet};
use newsvane_feeds::{Feed, Url, full_text};
use newsvane_records::{Article, FeedId, Id};
use newsvane_store::{Seen, Which};
use serde::Serialize;

use super::digests::seen_as;
use super::panics::contained;
use super::placing::Placer;
use super::state::State;
use super::{ENTRIES_A_TRANSACTION, Feeds};
use crate::articles::check_size;
use crate::pacing::giving_way;
use crate::{FeedError, Result};

/// An entry with fewer bytes of text than this is taken for a teaser.
const TEASER_BYTES: usize = 1500;
/// The pages of one poll are fetched until this many timeouts have passed.
const FULL_TEXT_TIMEOUTS: u32 = 4;

/// What one poll brought.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Polled {
    /// The articles that the feed did not carry before.
    pub new: usize,
    /// The articles that were replaced.
    pub edited: usize,
    /// What was wrong.
    pub error: Option<FeedError>,
}

/// A feed that has been read, ready to store.
pub(super) struct Delivery {
    pub title: Option<String>,
    pub site: Option<Url>,
    /// The entries that may have changed since the last poll.
    changed: Vec<(Seen, Article)>,
    /// The articles that the other entries are.
    unchanged: HashSet<Id>,
    too_large: usize,
}

impl Delivery {
    pub fn entries(&self) -> usize {
        self.changed.len() + self.unchanged.len()
    }
}

impl Feeds {
    /// Finds the entries that are new or edited, and fetches their full text if that is wanted.
    pub(super) fn prepare_delivery(&self, address: &Url, feed: Feed) -> Result<Delivery> {
        if feed.entries.len() > self.limits.articles {
            return Err(FeedError::TooManyEntries(self.limits.articles).into());
        }
        let listed = Vec::from_iter(feed.entries.iter().map(seen_as));
        let earlier = self.seen_earlier(address, &listed)?;
        let (settings, began) = (&self.settings, Instant::now());
        let (mut changed, mut unchanged, mut too_large) = (Vec::new(), HashSet::default(), 0);
        for (entry, mut seen) in feed.entries.into_iter().zip(listed) {
            // A careless feed gives one key to several entries.
            let namesakes = earlier.get(&seen.key).map_or(&[][..], Vec::as_slice);
            if let Some(same) =
                namesakes.iter().rfind(|last| last.text == seen.text && last.labels == seen.labels)
            {
                unchanged.insert(same.article.clone());
                continue;
            }
            if let Some(last) = namesakes.last() {
                seen.article = last.article.clone();
            }
            let mut article = entry.article;
            if settings.full_text && began.elapsed() < settings.timeout() * FULL_TEXT_TIMEOUTS {
                self.add_full_text(&mut article);
            }
            article.body_html.take_if(|html| html.len() > self.limits.article_bytes / 2);
            match check_size(&article, &self.limits) {
                Ok(()) => changed.push((seen, article)),
                Err(_) => too_large += 1,
            }
        }
        Ok(Delivery { title: feed.title, site: feed.site, changed, unchanged, too_large })
    }

    /// What earlier polls saw under the keys of these entries.
    fn seen_earlier(&self, address: &Url, listed: &[Seen]) -> Result<HashMap<String, Vec<Seen>>> {
        let (view, mut earlier) = (self.node.read()?, HashMap::<_, Vec<_>>::default());
        let Some(feed) = view.feeds(Which::At(address.as_str()))?.pop() else { return Ok(earlier) };
        let keys = HashSet::from_iter(listed.iter().map(|seen| seen.key.as_str()));
        for seen in view.seen(feed.id, &Vec::from_iter(keys))? {
            earlier.entry(seen.key.clone()).or_default().push(seen);
        }
        Ok(earlier)
    }

    /// A page that cannot be had or read, or that says less than the feed did, leaves the article as it is.
    fn add_full_text(&self, article: &mut Article) {
        let length = article.body.as_ref().or(article.summary.as_ref()).map_or(0, String::len);
        // A link that is not the id is shared by other entries, or leads to a recording.
        let is_worth_it = length < TEASER_BYTES && article.url.as_deref() == Some(&article.id);
        let Some(address) = article.id.parse().ok().filter(|_| is_worth_it) else { return };
        let found = contained(|| Ok(full_text(&self.settings.fetcher().document(&address)?))).ok().flatten();
        let most = self.limits.article_bytes / 4;
        if let Some(body) = found.filter(|body| (length + 1..most).contains(&body.text.len())) {
            (article.body, article.body_html) = (Some(body.text), body.html);
        }
    }

    /// Stores the entries that have changed, a few at a time. Gives up if the feed loses its last subscriber.
    pub(super) fn deliver(&self, feed: FeedId, delivery: &Delivery) -> Result<Option<Polled>> {
        let mut placer = Placer::new(delivery.unchanged.clone());
        let (taken, left) = delivery.changed.split_at(self.book_room(feed, &delivery.changed)?);
        for entries in taken.chunks(ENTRIES_A_TRANSACTION) {
            let store = || {
                self.node.write(|writer| {
                    let Some(mut state) = State::if_followed(writer, feed)? else { return Ok(false) };
                    // With the first entries, so that no subscriber is shown them under an outdated name.
                    if state.status.title != delivery.title {
                        state.status.title.clone_from(&delivery.title);
                        state.save(writer)?;
                    }
                    placer.store(writer, &state, entries).map(|()| true)
                })
            };
            let _turn = self.delivering.lock();
            if !giving_way(store)? {
                return Ok(None);
            }
        }
        let too_large = (delivery.too_large > 0).then_some(FeedError::EntriesLeftOut(delivery.too_large));
        let error = (!left.is_empty()).then_some(FeedError::NoRoom(left.len())).or(too_large);
        Ok(Some(Polled { new: placer.new, edited: placer.edited, error }))
    }
}
