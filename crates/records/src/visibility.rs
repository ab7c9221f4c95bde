//! Who may see which articles.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::Article;

/// The attribute in which a feed's article shows the addresses of its feeds. It is never what restricts it.
pub const FEED_ATTRIBUTE: &str = "feed";

/// A feed's number in one store. It is never given to another feed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct FeedId(pub i64);

/// A feed as one subscriber knows it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Followed {
    /// Its address, which may hold a token.
    pub address: String,
    /// The subscriber's name for it, or else its own, or else its host.
    pub name: String,
}

/// The feeds that one reader, or the site, follows.
pub type Subscriptions = Arc<BTreeMap<FeedId, Followed>>;

/// The feeds that somebody has a right to.
///
/// Methods take the `feeds` that carry an article, as in [`DatedArticle`](crate::DatedArticle).
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Viewer {
    /// The site's, whose articles everyone sees. Their addresses stay secret.
    pub site: Subscriptions,
    /// The reader's own.
    pub own: Subscriptions,
}

impl Viewer {
    /// Whether an article may be seen, or so much as named. One that came by no feed is for everyone.
    pub fn may_see(&self, feeds: &[FeedId]) -> bool {
        feeds.is_empty() || feeds.iter().any(|&feed| self.followed(feed).is_some())
    }

    /// The site's feeds and their own, each once.
    pub fn feeds(&self) -> impl Iterator<Item = FeedId> {
        let only_own = self.own.keys().filter(|feed| !self.site.contains_key(feed));
        self.site.keys().chain(only_own).copied()
    }

    /// The one of their feeds at this address. To find any other would tell that somebody else follows it.
    pub fn feed_at(&self, address: &str) -> Option<FeedId> {
        let mut all = self.own.iter().chain(self.site.iter());
        all.find(|(_, followed)| followed.address == address).map(|(&feed, _)| feed)
    }

    /// The article's source or, if that is named after somebody else's feed, the name of one of theirs.
    pub fn source_of<'a>(&'a self, article: &'a Article, feeds: &[FeedId]) -> Option<&'a str> {
        match feeds.first() {
            Some(&first) if self.followed(first).is_none() => {
                feeds.iter().find_map(|&feed| self.followed(feed)).map(|followed| followed.name.as_str())
            }
            _ => article.source.as_deref(),
        }
    }

    /// The article with the source as they know it, and with the addresses of their own feeds that carry it.
    pub fn as_seen(&self, article: &Arc<Article>, feeds: &[FeedId]) -> Arc<Article> {
        if feeds.is_empty() {
            return article.clone();
        }
        let mut seen = Article::clone(article);
        seen.source = self.source_of(article, feeds).map(String::from);
        let own = feeds.iter().filter_map(|feed| self.own.get(feed));
        let addresses = Vec::from_iter(own.map(|followed| followed.address.as_str()));
        if addresses.is_empty() {
            seen.attributes.remove(FEED_ATTRIBUTE);
        } else {
            seen.attributes.insert(FEED_ATTRIBUTE, addresses);
        }
        Arc::new(seen)
    }

    fn followed(&self, feed: FeedId) -> Option<&Followed> {
        self.own.get(&feed).or_else(|| self.site.get(&feed))
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    const SITES: FeedId = FeedId(1);
    const OWN: FeedId = FeedId(2);
    const ANOTHERS: FeedId = FeedId(3);

    fn viewer() -> Viewer {
        let one = |feed, name: &str| {
            Arc::new([(feed, Followed { address: format!("https://{name}/"), name: name.into() })].into())
        };
        Viewer { site: one(SITES, "site"), own: one(OWN, "own") }
    }

    #[test]
    fn another_readers_feed_is_neither_seen_nor_found() {
        let viewer = viewer();
        let carriers: [&[FeedId]; 4] = [&[], &[SITES], &[ANOTHERS, OWN], &[ANOTHERS]];
        assert_eq!(carriers.map(|feeds| viewer.may_see(feeds)), [true, true, true, false]);
        assert_eq!(viewer.feed_at("https://site/"), Some(SITES));
        assert_eq!(viewer.feed_at("https://another/"), None);
    }

    #[test]
    fn an_article_shows_only_the_viewers_own_names_and_addresses() {
        let article = Arc::new(Article { source: Some("another".into()), ..Article::new(1.into()) });
        let seen = viewer().as_seen(&article, &[ANOTHERS, OWN, SITES]);
        assert_eq!(
            json!(seen),
            json!({"id": "1", "source": "own", "attributes": {"feed": ["https://own/"]}})
        );
        assert_eq!(viewer().as_seen(&article, &[SITES]), article);
        assert!(Arc::ptr_eq(&viewer().as_seen(&article, &[]), &article));
    }
}
