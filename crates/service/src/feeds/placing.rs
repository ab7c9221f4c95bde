//! Which article an entry is.
//!
//! Any feed can claim any link or GUID. So feeds share an article only while they agree on its text:
//! otherwise one reader's feed could rewrite another's article, or be shown what only another had paid for.

use foldhash::{HashMap, HashSet};
use newsvane_engine::{FEED_ATTRIBUTE, feeds_of};
use newsvane_records::{Article, DatedArticle, Id};
use newsvane_store::View;

use super::intake::text_digest;
use super::state::{Seen, digest};
use super::subscriptions::stored;
use crate::articles::was_deleted;
use crate::{Error, Result};

/// What to write for an entry.
pub(super) enum Placed {
    /// An article that the feed did not carry before.
    New(Article),
    Edited(Article),
    Nothing,
}

/// Places the entries of one poll of one feed.
pub(super) struct Placer<'a> {
    view: &'a View,
    address: &'a str,
    site_feeds: HashSet<String>,
    /// The articles that other entries of this poll are.
    taken: HashSet<Id>,
    /// For each other feed that has been consulted, the digest of its text of each article.
    texts: HashMap<String, HashMap<Id, String>>,
}

impl<'a> Placer<'a> {
    pub fn new(view: &'a View, address: &'a str, taken: HashSet<Id>) -> Result<Self> {
        let site_feeds = stored(view, None)?.into_iter().map(|followed| followed.address.into()).collect();
        Ok(Self { view, address, site_feeds, taken, texts: HashMap::default() })
    }

    /// Tries the id that the entry had before, then its own, and then one that only this feed can have.
    pub fn place(&mut self, seen: &mut Seen, article: Article) -> Result<Placed> {
        let apart = format!("entry:{}", digest(&format!("{} {}", self.address, article.id)));
        for id in [seen.article.clone(), article.id.clone(), apart.parse().map_err(Error::internal)?] {
            if !self.taken.insert(id.clone()) {
                continue;
            }
            seen.article = id.clone();
            if was_deleted(self.view, &id)? {
                break;
            }
            let ours = Article { id, ..article.clone() };
            let placed = match self.view.articles(&[&ours.id])?.pop() {
                Some(held) => self.reconcile(held, ours, seen)?,
                None => Some(Placed::New(carried_by(ours, &[self.address]))),
            };
            if let Some(placed) = placed {
                return Ok(placed);
            }
        }
        Ok(Placed::Nothing)
    }

    /// What to write where the id is in use, or none if the entry is not that article.
    fn reconcile(&mut self, held: DatedArticle, ours: Article, seen: &Seen) -> Result<Option<Placed>> {
        let mut feeds = Vec::from_iter(feeds_of(&held.article));
        let is_site = |address: &str| self.site_feeds.contains(address);
        let (is_trusted, is_public) = (is_site(self.address), feeds.iter().any(|feed| is_site(feed)));
        let is_same_page = ours.url.as_deref() == Some(&ours.id);
        if feeds.is_empty() {
            // The publisher's own, which everyone sees and no feed may touch.
            return Ok(is_same_page.then_some(Placed::Nothing));
        }
        if feeds.contains(&self.address) {
            let edited = carried_by(edit(&held, ours, feeds[0] == self.address), &feeds);
            let is_due = edited != held.article && (is_trusted || self.all_agree(&feeds, seen)?);
            return Ok(Some(if is_due { Placed::Edited(edited) } else { Placed::Nothing }));
        }
        if text_digest(&ours) == text_digest(&held.article) || (is_public && is_same_page) {
            feeds.push(self.address);
            return Ok(Some(Placed::New(carried_by(held.article.clone(), &feeds))));
        }
        // The site's events will name this link, so a reader's feed cannot keep it by coming first.
        feeds.insert(0, self.address);
        Ok((is_trusted && is_same_page).then(|| Placed::New(carried_by(ours, &feeds))))
    }

    /// Whether every other feed that carries the article has this text for it too.
    fn all_agree(&mut self, feeds: &[&str], seen: &Seen) -> Result<bool> {
        for &feed in feeds.iter().filter(|&&feed| feed != self.address) {
            if !self.texts.contains_key(feed) {
                let texts = Seen::of(self.view, feed)?.into_iter().map(|seen| (seen.article, seen.text));
                self.texts.insert(feed.into(), texts.collect());
            }
            if self.texts[feed].get(&seen.article) != Some(&seen.text) {
                return Ok(false);
            }
        }
        Ok(true)
    }
}

/// Only the feed that the source is named after has a say in the labels.
fn edit(held: &DatedArticle, ours: Article, is_first_feed: bool) -> Article {
    // The date never moves forward, or every touch of an old entry would make it news again.
    let published = held.article.published.map(|date| date.min(ours.published.unwrap_or(date)));
    let Article { source, categories, language, .. } =
        if is_first_feed { &ours } else { &held.article }.clone();
    Article { published, source, categories, language, ..ours }
}

pub(super) fn carried_by(mut article: Article, feeds: &[&str]) -> Article {
    article.attributes.insert(FEED_ATTRIBUTE.into(), feeds.into());
    article
}
