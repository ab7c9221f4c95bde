//! The feeds that carry an article, as it passes through an admin's hands.

use std::collections::hash_map::Entry;

use foldhash::HashMap;
use newsvane_records::{Article, DatedArticle, FEED_ATTRIBUTE, FeedId};
use newsvane_store::{Arrival, View, Writer};

use super::EmbeddingLength;
use crate::access::invited::open_to_admins;
use crate::{Error, Result};

/// Looks up the addresses of feeds, each once.
pub(crate) struct Addresses<'a> {
    view: &'a View,
    known: HashMap<FeedId, String>,
}

impl<'a> Addresses<'a> {
    pub fn new(view: &'a View) -> Self {
        Self { view, known: HashMap::default() }
    }

    /// The article with the address of every feed that carries it, which only an admin may see.
    pub fn added_to(&mut self, DatedArticle { mut article, feeds, .. }: DatedArticle) -> Result<Article> {
        if !feeds.is_empty() {
            let addresses = feeds.into_iter().map(|feed| self.of(feed)).collect::<Result<Vec<_>>>()?;
            article.attributes.insert(FEED_ATTRIBUTE, addresses);
        }
        Ok(article)
    }

    fn of(&mut self, feed: FeedId) -> Result<String> {
        Ok(match self.known.entry(feed) {
            Entry::Occupied(known) => known.get().clone(),
            Entry::Vacant(unknown) => {
                let found = self.view.feed(feed)?.ok_or_else(|| Error::internal("an entry has no feed"))?;
                unknown.insert(found.address).clone()
            }
        })
    }
}

/// An article with only the feeds that an admin key may know of. There is none if it is only invited readers'.
pub(super) fn as_admins_see(view: &View, mut dated: DatedArticle) -> Result<Option<DatedArticle>> {
    let Some(&named_after) = dated.feeds.first() else { return Ok(Some(dated)) };
    dated.feeds = open_to_admins(view, &dated.feeds)?;
    let Some(&first) = dated.feeds.first() else { return Ok(None) };
    if first != named_after {
        dated.article.source = view.feed(first)?.and_then(|feed| feed.title);
    }
    Ok(Some(dated))
}

/// Stores articles, each with the feeds that are to carry it, and counts the new ones.
///
/// One that is given no feeds is the publisher's own, unless it is a feed's article that is being sent again.
pub(crate) fn put(writer: &mut Writer, articles: Vec<(Arrival, Vec<FeedId>)>) -> Result<usize> {
    let (mut arrivals, mut carriers): (Vec<_>, Vec<_>) = articles.into_iter().unzip();
    if arrivals.iter().any(|(article, _)| article.embedding.is_some()) {
        let mut length = EmbeddingLength::of(writer)?;
        for (index, (article, _)) in arrivals.iter().enumerate() {
            length.check(article).map_err(|error| error.at(index))?;
        }
    }
    let ids = Vec::from_iter(arrivals.iter().map(|(article, _)| &article.id));
    let held = HashMap::from_iter(writer.carriers(&ids)?);
    for ((article, _), feeds) in arrivals.iter_mut().zip(&mut carriers) {
        if feeds.is_empty()
            && let Some(held) = held.get(&article.id)
            && is_sent_again(writer, article)?
        {
            article.attributes.remove(FEED_ATTRIBUTE);
            feeds.clone_from(held);
        }
    }
    let new = writer.put_articles(&arrivals)?;
    if !held.is_empty() || carriers.iter().any(|feeds| !feeds.is_empty()) {
        let carried =
            arrivals.iter().zip(&carriers).map(|((article, time), feeds)| (&article.id, &feeds[..], *time));
        writer.set_carriers(&Vec::from_iter(carried))?;
    }
    Ok(new)
}

/// Whether it may be an edit of the feed's article, which must not publish that.
///
/// What an admin sends under the id of an article that they cannot have seen is their own, and takes the id over.
/// Otherwise an invited reader could hide the publisher's articles by claiming their links.
fn is_sent_again(view: &View, article: &Article) -> Result<bool> {
    if !article.feed_addresses().is_empty() {
        return Ok(true);
    }
    let Some(held) = view.articles(&[&article.id])?.pop() else { return Ok(false) };
    if shown_text(&held.article) == shown_text(article) {
        return Ok(true);
    }
    Ok(!view.viewer(None)?.may_see(&held.feeds) && !open_to_admins(view, &held.feeds)?.is_empty())
}

/// What a reader is shown of an article. Feeds that agree on this may share it.
pub(crate) fn shown_text(
    Article { title, summary, body, body_html, url, image, .. }: &Article,
) -> [&Option<String>; 6] {
    [title, summary, body, body_html, url, image]
}
