//! A cache of articles that are not live, but that a reader has met or a request names.

use std::sync::Arc;
use std::time::Duration;

use foldhash::HashMap;
use quick_cache::Weighter;
use quick_cache::sync::{Cache, EntryAction, GuardResult};

use crate::corpus::{ArticleKey, Corpus, Document, Generation};
use crate::settings::Live;
use crate::{Analyzed, Source};

/// For each article that may be live, the archive may take this much memory.
const BYTES_AN_ARTICLE: u64 = 1_500;
const LEAST_BYTES: u64 = 4 << 20;

pub(crate) type Documents = HashMap<ArticleKey, Arc<Document>>;

/// It also remembers which articles do not exist.
pub(crate) struct Archive(Cache<ArticleKey, Option<Weighed>, BySize>);

#[derive(Clone)]
struct Weighed {
    document: Arc<Document>,
    generation: Generation,
}

#[derive(Clone)]
struct BySize;

impl Weighter<ArticleKey, Option<Weighed>> for BySize {
    fn weight(&self, _: &ArticleKey, entry: &Option<Weighed>) -> u64 {
        entry.as_ref().map_or(100, |entry| entry.document.bytes() as u64)
    }
}

impl Archive {
    pub fn new(live: &Live) -> Self {
        let bytes = (live.max_articles as u64).saturating_mul(BYTES_AN_ARTICLE).max(LEAST_BYTES);
        Self(Cache::with_weighter(4_096, bytes, BySize))
    }

    /// Drops an article that has changed. A load of it that is under way is not kept either.
    pub fn outdate(&self, article: ArticleKey) {
        self.0.remove(&article);
    }

    pub fn clear(&self) {
        self.0.clear();
    }

    /// Those of these articles that exist but are not in the corpus, weighed as if they were.
    pub fn load<S: Source>(
        &self,
        articles: impl Iterator<Item = ArticleKey>,
        corpus: &Corpus,
        source: &S,
    ) -> Result<Documents, S::Error> {
        let (mut found, mut missing, mut guards) = (Documents::default(), Vec::new(), Vec::new());
        for key in articles.filter(|&key| corpus.find(key).is_none()) {
            match self.0.get_value_or_guard(&key, Some(Duration::ZERO)) {
                GuardResult::Value(None) => {}
                GuardResult::Value(Some(entry)) => drop(found.insert(key, self.reweighed(entry, corpus))),
                GuardResult::Guard(guard) => {
                    missing.push(key);
                    guards.push((key, guard));
                }
                // Another request is loading it, and may be waiting for one that this request is loading.
                GuardResult::Timeout => missing.push(key),
            }
        }
        if missing.is_empty() {
            return Ok(found);
        }
        for analyzed in Analyzed::all(source.articles(&missing)?) {
            let document = weighed(Document::new(&analyzed), corpus);
            found.insert(document.key, document);
        }
        for (key, guard) in guards {
            let entry =
                found.get(&key).cloned().map(|document| Weighed { document, generation: corpus.generation });
            // It fails if the article has been outdated meanwhile, as it should.
            let _ = guard.insert(entry);
        }
        Ok(found)
    }

    fn reweighed(&self, entry: Weighed, corpus: &Corpus) -> Arc<Document> {
        if entry.generation == corpus.generation {
            return entry.document;
        }
        let (key, document) = (entry.document.key, weighed(Document::clone(&entry.document), corpus));
        self.0.entry(&key, Some(Duration::ZERO), |_, held| {
            if let Some(held) = held.as_mut().filter(|held| Arc::ptr_eq(&held.document, &entry.document)) {
                *held = Weighed { document: document.clone(), generation: corpus.generation };
            }
            EntryAction::Retain(())
        });
        document
    }
}

fn weighed(mut document: Document, corpus: &Corpus) -> Arc<Document> {
    document.vector = corpus.vector_of(&document);
    document.meaning = document.meaning.and_then(|meaning| corpus.space.place(&meaning));
    Arc::new(document)
}
