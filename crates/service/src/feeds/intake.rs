//! From a feed that has been read to the entries that are worth writing.

use std::time::Instant;

use foldhash::{HashMap, HashSet};
use newsvane_feeds::{Entry, Feed, Url, full_text};
use newsvane_records::{Article, Timestamp};
use newsvane_store::Writer;
use serde::Serialize;
use serde_json::json;

use super::placing::{Placed, Placer};
use super::state::{Seen, digest};
use super::{FeedStatus, Feeds};
use crate::articles::check_size;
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

/// A feed's entries, ready to store.
pub(super) struct Delivery {
    address: Url,
    title: Option<String>,
    site: Option<Url>,
    /// Each entry, with its article if that may have changed since the last poll.
    entries: Vec<(Seen, Option<Article>)>,
    too_large: usize,
}

impl Feeds {
    /// Finds the entries that are new or edited, and fetches their full text if that is wanted.
    pub(super) fn prepare_delivery(&self, address: &Url, feed: Feed) -> Result<Delivery> {
        if feed.entries.len() > self.limits.articles {
            return Err(FeedError::TooManyEntries(self.limits.articles).into());
        }
        let earlier = Seen::of(&self.node.read()?, address.as_str())?;
        let earlier = HashMap::from_iter(earlier.iter().map(|seen| (&seen.key, seen)));
        let (settings, began) = (&self.settings, Instant::now());
        let (mut entries, mut too_large) = (Vec::new(), 0);
        for entry in feed.entries {
            let mut seen = seen_as(&entry);
            let last = earlier.get(&seen.key).copied();
            seen.article = last.map_or(seen.article, |last| last.article.clone());
            if last == Some(&seen) {
                entries.push((seen, None));
                continue;
            }
            let mut article = entry.article;
            if settings.full_text && began.elapsed() < settings.timeout() * FULL_TEXT_TIMEOUTS {
                self.add_full_text(&mut article);
            }
            article.body_html.take_if(|html| html.len() > self.limits.article_bytes / 2);
            match check_size(&article, &self.limits) {
                Ok(()) => entries.push((seen, Some(article))),
                Err(_) => too_large += 1,
            }
        }
        Ok(Delivery { address: address.clone(), title: feed.title, site: feed.site, entries, too_large })
    }

    /// A page that cannot be had, or that says less than the feed did, leaves the article as it is.
    fn add_full_text(&self, article: &mut Article) {
        let length = article.body.as_ref().or(article.summary.as_ref()).map_or(0, String::len);
        // A link that is not the id is shared by other entries, or leads to a recording.
        let is_worth_it = length < TEASER_BYTES && article.url.as_deref() == Some(&article.id);
        let Some(address) = article.id.parse().ok().filter(|_| is_worth_it) else { return };
        let found = self.settings.fetcher().document(&address).ok().and_then(|page| full_text(&page));
        let most = self.limits.article_bytes / 4;
        if let Some(body) = found.filter(|body| (length + 1..most).contains(&body.text.len())) {
            (article.body, article.body_html) = (Some(body.text), body.html);
        }
    }
}

impl Delivery {
    pub fn store(self, writer: &mut Writer, status: &mut FeedStatus, now: Timestamp) -> Result<Polled> {
        let (address, mut entries, mut polled) = (self.address.as_str(), self.entries, Polled::default());
        let unchanged = entries.iter().filter(|(_, article)| article.is_none());
        let taken = HashSet::from_iter(unchanged.map(|(seen, _)| seen.article.clone()));
        let (mut placer, mut arrivals) = (Placer::new(writer, address, taken)?, Vec::new());
        for (seen, article) in &mut entries {
            match article.take().map(|article| placer.place(seen, article)).transpose()? {
                Some(Placed::New(article)) => {
                    polled.new += 1;
                    arrivals.push((article, now));
                }
                Some(Placed::Edited(article)) => {
                    polled.edited += 1;
                    arrivals.push((article, now));
                }
                Some(Placed::Nothing) | None => {}
            }
        }
        writer.put_articles(&arrivals)?;
        let seen = Vec::from_iter(entries.into_iter().map(|(seen, _)| seen));
        if seen != Seen::of(writer, address)? {
            Seen::save(writer, address, &seen)?;
        }
        (status.title, status.site, status.entries) = (self.title, self.site, seen.len());
        polled.error = (self.too_large > 0).then_some(FeedError::EntriesLeftOut(self.too_large));
        Ok(polled)
    }
}

/// The date and the source are in no digest, as many feeds change those with every request.
fn seen_as(Entry { guid, article }: &Entry) -> Seen {
    Seen {
        key: digest(guid.as_deref().unwrap_or(&article.id)),
        text: text_digest(article),
        labels: digest(&json!([article.categories, article.language]).to_string()),
        article: article.id.clone(),
    }
}

pub(super) fn text_digest(Article { title, summary, body, body_html, url, image, .. }: &Article) -> String {
    digest(&json!([title, summary, body, body_html, url, image]).to_string())
}
