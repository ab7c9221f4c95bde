use std::env;
use std::path::PathBuf;
use std::sync::Arc;

use foldhash::HashMap;
use newsvane_engine::ArticleKey;
use newsvane_records::{DatedArticle, Embedding, Viewer};
use newsvane_search::{SearchIndex, is_exact};
use newsvane_store::{Location, Store};

use crate::error::at_most;
use crate::{Articles, Caller, Node, Result, Shelf, Storage};

const QUERY_BYTES: usize = 300;
/// The results that can be paged through.
const MOST_RESULTS: usize = 1000;
/// Those that may be found by their meaning, which must be at least this close to the query's.
const MOST_BY_MEANING: usize = 30;
const LEAST_COSINE: f32 = 0.4;
/// Gibberish is close to any headline that says little. So a match must be this much closer to the query than to
/// a text that means nothing.
const LEAST_LEAD: f32 = 0.25;
const NO_MEANING: &str = "...";
/// Reciprocal rank fusion's constant. The larger it is, the more it counts to be in both lists.
const FUSION: f64 = 60.0;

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
        let by_words = self.index.find(self.node.store(), query, &feeds, MOST_RESULTS)?;
        let keys = fused([by_words, self.find_by_meaning(query, &viewer)?]);
        self.articles.shelf(reader.as_ref(), &keys, from)
    }

    /// Only live articles have their vectors in memory.
    fn find_by_meaning(&self, query: &str, viewer: &Viewer) -> Result<Vec<ArticleKey>> {
        let Some(model) = self.node.model().filter(|_| !is_exact(query)) else { return Ok(Vec::new()) };
        if !model.is_in_use(&self.node.read()?)? {
            return Ok(Vec::new());
        }
        let (Some(meant), Some(nothing)) = (model.embed_phrase(query), model.embed_phrase(NO_MEANING)) else {
            return Ok(Vec::new());
        };
        let nearest = self.node.state().nearest(&meant, viewer, self.node.now(), MOST_BY_MEANING).into_iter();
        let mut keys =
            Vec::from_iter(nearest.filter(|&(_, cosine)| cosine >= LEAST_COSINE).map(|(key, _)| key));
        for DatedArticle { article, computed, .. } in self.node.read()?.articles_by_key(&keys)? {
            let is_vague = |own: Embedding| own.cosine(&meant) - own.cosine(&nothing) < LEAST_LEAD;
            if article.embedding.or(computed).is_none_or(is_vague) {
                keys.retain(|&key| key != article.id.fingerprint());
            }
        }
        Ok(keys)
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

/// Joins rankings by reciprocal rank. A tie goes to the first of them.
fn fused(rankings: [Vec<ArticleKey>; 2]) -> Vec<ArticleKey> {
    let (mut keys, mut scores) = (Vec::new(), HashMap::<_, f64>::default());
    for (place, &key) in rankings.iter().flat_map(|ranking| ranking.iter().enumerate()) {
        if !scores.contains_key(&key) {
            keys.push(key);
        }
        *scores.entry(key).or_default() += (FUSION + place as f64).recip();
    }
    keys.sort_by(|a, b| scores[b].total_cmp(&scores[a]));
    keys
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_both_rankings_have_leads_and_the_rest_take_turns() {
        assert_eq!(fused([vec![1, 2, 3], vec![7, 8, 3]]), [3, 1, 7, 2, 8]);
        assert_eq!(fused([vec![2, 1, 3], vec![]]), [2, 1, 3]);
    }
}
