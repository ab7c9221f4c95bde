//! Which article an entry is.
//!
//! Any feed can claim any link or GUID. So feeds share an article only while they agree on its text:
//! otherwise one reader's feed could rewrite another's article, or be shown what only another had paid for.

use foldhash::HashSet;
use newsvane_records::{Article, DatedArticle, FeedId, Id, Subscriptions, Timestamp};
use newsvane_store::{Seen, View, Writer};

use super::digests::digest;
use super::state::State;
use crate::articles::carriers::shown_text;
use crate::articles::was_deleted;
use crate::{Error, Result};

/// What to write for an entry.
enum Placed {
    /// An article that the feed did not carry before, with all the feeds that now do.
    New(Article, Vec<FeedId>),
    Edited(Article),
    Nothing,
}

/// Places the entries of one poll of one feed, over any number of transactions.
pub(super) struct Placer {
    /// The articles that other entries of this poll are.
    taken: HashSet<Id>,
    pub new: usize,
    pub edited: usize,
}

/// A feed's standing in one transaction.
struct Claimant<'a> {
    view: &'a View,
    feed: &'a State,
    site_feeds: Subscriptions,
}

impl Placer {
    pub fn new(taken: HashSet<Id>) -> Self {
        Self { taken, new: 0, edited: 0 }
    }

    /// Writes the articles of some entries, and notes those entries as seen.
    pub fn store(&mut self, writer: &mut Writer, feed: &State, entries: &[(Seen, Article)]) -> Result<()> {
        let (claimant, now) =
            (Claimant { view: writer, feed, site_feeds: writer.subscriptions(None)? }, Timestamp::now());
        let (mut arrivals, mut carriers, mut noted) = (Vec::new(), Vec::new(), Vec::new());
        for (seen, article) in entries {
            let Some((id, placed)) = self.place(&claimant, seen, article)? else { continue };
            noted.push(Seen { article: id.clone(), ..seen.clone() });
            match placed {
                Placed::New(article, feeds) => {
                    self.new += 1;
                    arrivals.push((article, now));
                    carriers.push((id, feeds));
                }
                Placed::Edited(article) => {
                    self.edited += 1;
                    arrivals.push((article, now));
                }
                Placed::Nothing => {}
            }
        }
        writer.put_articles(&arrivals)?;
        writer.set_carriers(&Vec::from_iter(carriers.iter().map(|(id, feeds)| (id, &feeds[..], now))))?;
        Ok(writer.note_seen(feed.id, &noted, now)?)
    }

    /// Tries the id that the entry had before, then its own, and then one that only this feed can have.
    fn place(&mut self, claimant: &Claimant, seen: &Seen, article: &Article) -> Result<Option<(Id, Placed)>> {
        let apart = format!("entry:{}", digest(&format!("{} {}", claimant.feed.address, article.id)));
        for id in [seen.article.clone(), article.id.clone(), apart.parse().map_err(Error::internal)?] {
            if self.taken.insert(id.clone())
                && let Some(placed) = claimant.claim(Article { id: id.clone(), ..article.clone() }, seen)?
            {
                return Ok(Some((id, placed)));
            }
        }
        Ok(None)
    }
}

impl Claimant<'_> {
    /// What to write for an entry under an id, or none if the id is another article's.
    fn claim(&self, ours: Article, seen: &Seen) -> Result<Option<Placed>> {
        if was_deleted(self.view, &ours.id)? {
            return Ok(Some(Placed::Nothing));
        }
        match self.view.articles(&[&ours.id])?.pop() {
            Some(held) => self.reconcile(held, ours, seen),
            None => Ok(Some(Placed::New(ours, vec![self.feed.id]))),
        }
    }

    fn reconcile(&self, held: DatedArticle, ours: Article, seen: &Seen) -> Result<Option<Placed>> {
        let (feed, DatedArticle { article: held, mut feeds, .. }) = (self.feed.id, held);
        let is_site = |feed: &FeedId| self.site_feeds.contains_key(feed);
        let (is_trusted, is_public) = (is_site(&feed), feeds.iter().any(is_site));
        let is_same_page = ours.url.as_deref() == Some(&ours.id);
        if feeds.is_empty() {
            // The publisher's own, which everyone sees and no feed may touch.
            return Ok(is_same_page.then_some(Placed::Nothing));
        }
        if feeds.contains(&feed) {
            let edited = edit(&held, ours, feeds[0] == feed);
            let is_due = edited != held && (is_trusted || self.all_agree(&held.id, &feeds, &seen.text)?);
            return Ok(Some(if is_due { Placed::Edited(edited) } else { Placed::Nothing }));
        }
        if shown_text(&ours) == shown_text(&held) || (is_public && is_same_page) {
            feeds.push(feed);
            return Ok(Some(Placed::New(held, feeds)));
        }
        // The site's events will name this link, so a reader's feed cannot keep it by coming first.
        feeds.insert(0, feed);
        Ok((is_trusted && is_same_page).then_some(Placed::New(ours, feeds)))
    }

    /// Whether every other feed that carries the article has this text for it too.
    fn all_agree(&self, article: &Id, feeds: &[FeedId], text: &str) -> Result<bool> {
        let digests = self.view.text_digests(article)?;
        let agrees = |feed: &FeedId| digests.iter().any(|(other, digest)| other == feed && digest == text);
        Ok(feeds.iter().filter(|&&feed| feed != self.feed.id).all(agrees))
    }
}

/// Only the feed that the source is named after has a say in the labels.
fn edit(held: &Article, ours: Article, is_first_feed: bool) -> Article {
    // The date never moves forward, or every touch of an old entry would make it news again.
    let published = held.published.map(|date| date.min(ours.published.unwrap_or(date)));
    let Article { source, categories, language, .. } = if is_first_feed { &ours } else { held }.clone();
    Article { published, source, categories, language, ..ours }
}
