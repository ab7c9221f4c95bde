//! Computing the vectors that articles await.

use std::collections::{BTreeMap, BTreeSet};

use newsvane_store::{Failure, FaultyArticle, Waiting};

use super::Embeddings;
use crate::Result;
use crate::node::Model;

/// So few that an article which has just come soon has its turn.
const BATCH: usize = 16;

impl Embeddings {
    /// Embeds the newest articles of the backlog, and says whether there were any. No lock is held meanwhile.
    pub(super) fn embed_batch(&self, model: &Model) -> Result<bool> {
        let view = self.node.read()?;
        let batch = view.backlog(BATCH)?;
        if batch.is_empty() {
            return Ok(false);
        }
        let texts =
            Vec::from_iter(BTreeSet::from_iter(batch.iter().filter_map(|waiting| waiting.gist.as_deref())));
        let known = view.embeddings_of_texts(&model.identity, &texts)?;
        drop(view);

        let mut vectors = BTreeMap::from_iter(texts.into_iter().zip(known));
        let new = Vec::from_iter(vectors.iter().filter(|(_, known)| known.is_none()).map(|(&text, _)| text));
        vectors.extend(new.iter().copied().zip(model.embed(&new)?));
        self.node.count_embedded_texts(new.len());

        let vector_of = |waiting: &Waiting| {
            let vector = vectors[waiting.gist.as_deref()?].clone();
            if vector.is_none() {
                let (id, feeds) = (waiting.id.clone(), waiting.feeds.clone());
                self.node.store().faults().note(FaultyArticle { id, feeds, failure: Failure::Unembeddable });
            }
            vector
        };
        let embedded = Vec::from_iter(batch.iter().map(|waiting| (waiting.clone(), vector_of(waiting))));
        // So that the engines always meet an article before its vector, whichever thread wrote it.
        self.node.catch_up()?;
        self.node.write(|writer| Ok(writer.put_embeddings(&model.identity, &embedded)?))?;
        Ok(true)
    }
}
