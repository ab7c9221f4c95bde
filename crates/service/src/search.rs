use std::env;
use std::path::PathBuf;
use std::sync::Arc;

use newsvane_search::SearchIndex;
use newsvane_store::{Location, Store};

use crate::error::at_most;
use crate::{Articles, Caller, Node, Result, Shelf, Storage};

const QUERY_BYTES: usize = 300;
/// The results that can be paged through.
const MOST_RESULTS: usize = 1000;

/// Search over the titles and texts of every stored article, however old.
pub struct Search {
    node: Arc<Node>,
    articles: Arc<Articles>,
    index: SearchIndex,
}

impl Search {
    pub(crate) fn new(node: Arc<Node>, articles: Arc<Articles>, storage: &Storage) -> Result<Self> {
        let index = SearchIndex::new(index_folder(node.store(), storage)?);
        Ok(Self { node, articles, index })
    }

    /// The articles that the caller may see and that match `query`, best first, from the place `from` on.
    ///
    /// While the index is first being built, this fails with [`Error::NotReady`](crate::Error::NotReady).
    pub fn find(&self, caller: &Caller, query: &str, from: usize) -> Result<Shelf> {
        at_most(QUERY_BYTES, "bytes", query.len(), Some("query"))?;
        let reader = caller.reader(None)?;
        let viewer = self.node.read()?.viewer(reader.as_ref())?;
        let feeds = Vec::from_iter(viewer.feeds());
        let keys = self.index.find(self.node.store(), query, &feeds, MOST_RESULTS)?;
        self.articles.shelf(reader.as_ref(), &keys, from)
    }

    /// Builds the index, or brings it up to date.
    pub(crate) fn tend(&self) -> Result<()> {
        Ok(self.index.tend(self.node.store())?)
    }

    /// Takes what is left of deleted articles out of this node's files. Other nodes do so as they follow.
    pub(crate) fn scrub(&self) -> Result<()> {
        Ok(self.index.scrub(self.node.store())?)
    }

    pub(crate) fn close(&self) -> Result<()> {
        Ok(self.index.close()?)
    }
}

fn index_folder(store: &Store, storage: &Storage) -> Result<PathBuf> {
    let parent = match (&storage.search_folder, store.location()) {
        (Some(folder), _) => folder.clone(),
        (None, Location::Folder(folder)) => return Ok(folder.clone()),
        (None, Location::Postgres(_)) => cache_folder().join("newsvane"),
    };
    Ok(parent.join(format!("{:016x}", store.identity()?)))
}

fn cache_folder() -> PathBuf {
    let named = env::var_os("XDG_CACHE_HOME").map(PathBuf::from).filter(|folder| folder.is_absolute());
    named.unwrap_or_else(|| env::home_dir().unwrap_or_default().join(".cache"))
}
