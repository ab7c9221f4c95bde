//! Search over the titles and texts of every stored article, however old.
//!
//! The index is in memory and follows the change log, so it is the same on any database and on every node.
//! It is built only once somebody wants it, and a server that is used through the API never pays for it.

mod index;
mod postings;

use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use newsvane_store::{Position, Update};
use newsvane_text::search_terms;
use parking_lot::Mutex;

use self::index::Index;
use crate::error::at_most;
use crate::{Articles, Caller, Error, Node, Result, Shelf};

/// The articles that are analysed at a time.
const BATCH: usize = 500;
const QUERY_BYTES: usize = 300;
/// The results that can be paged through.
const MOST_RESULTS: usize = 1000;
/// How long a search waits for an index that is being built.
const PATIENCE: Duration = Duration::from_secs(5);

/// Search over every stored article.
pub struct Search {
    node: Arc<Node>,
    articles: Arc<Articles>,
    is_wanted: AtomicBool,
    built: Mutex<Option<(Index, Position)>>,
}

impl Search {
    pub(crate) fn new(node: Arc<Node>, articles: Arc<Articles>) -> Self {
        Self { node, articles, is_wanted: AtomicBool::default(), built: Mutex::default() }
    }

    /// The articles that have every word of `query` and that the caller may see, from the place `from` on.
    ///
    /// While the index is being built for a large store, this fails with [`Error::NotReady`].
    pub fn find(&self, caller: &Caller, query: &str, from: usize) -> Result<Shelf> {
        at_most(QUERY_BYTES, "bytes", query.len(), Some("query"))?;
        self.prepare();
        let reader = caller.reader(None)?;
        let feeds = self.node.visible_feeds(&self.node.read()?, reader.as_ref())?;
        let addresses = feeds.site.iter().chain(&feeds.own).flat_map(|names| names.keys());
        let terms = search_terms(query);
        let ids = {
            let mut built = self.built.try_lock_for(PATIENCE).ok_or(Error::NotReady)?;
            self.update_index(&mut built)?.find(&terms, addresses, MOST_RESULTS)
        };
        self.articles.shelf(reader.as_ref(), &ids, from)
    }

    /// Says that a search may come, so that a server builds its index in the background.
    pub fn prepare(&self) {
        self.is_wanted.store(true, Relaxed);
    }

    pub(crate) fn tend(&self) -> Result<()> {
        if self.is_wanted.load(Relaxed) {
            self.update_index(&mut self.built.lock())?;
        }
        Ok(())
    }

    fn update_index<'a>(&self, built: &'a mut Option<(Index, Position)>) -> Result<&'a Index> {
        let (view, mut is_outdated) = (self.node.read()?, false);
        if let Some((index, position)) = built {
            let followed = view.follow(position, |update| {
                match update {
                    Update::Articles(articles) => index.put_all(&articles),
                    Update::ArticleDeleted(id) => index.remove(&id),
                    Update::Everything => is_outdated = true,
                    _ => {}
                }
                Ok::<_, Error>(())
            });
            if is_outdated || index.is_mostly_gaps() {
                *built = None;
            }
            followed?;
        }
        match built {
            Some((index, _)) => Ok(index),
            None => {
                let (mut index, mut articles) = (Index::default(), view.all_articles().peekable());
                while articles.peek().is_some() {
                    index.put_all(&articles.by_ref().take(BATCH).collect::<Result<Vec<_>, _>>()?);
                }
                Ok(&built.insert((index, view.position()?)).0)
            }
        }
    }
}
