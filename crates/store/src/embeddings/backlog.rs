//! The articles that await a computed vector.

use foldhash::HashMap;
use newsvane_records::{Embedding, FeedId, Id};

use super::packing::{digest, pack, unpack};
use super::tables::EmbeddingRow;
use crate::change::Change;
use crate::codes::row_count;
use crate::tables::{Document, Number};
use crate::{Result, View, Writer};

/// The articles listed in one transaction.
const LISTED_AT_ONCE: Number = 5000;

/// An article in the backlog.
#[derive(Clone, Debug)]
pub struct Waiting {
    number: Number,
    /// Its id.
    pub id: Id,
    /// The feeds that carry it.
    pub feeds: Vec<FeedId>,
    /// What its vector is to be computed from, if it has any text.
    pub gist: Option<String>,
}

impl View {
    /// Up to `limit` articles of the backlog, the newest first.
    pub fn backlog(&self, limit: usize) -> Result<Vec<Waiting>> {
        let documents = self.tables.documents_by_number(&self.tables.backlog(row_count(limit))?)?;
        let waiting = |found: Document| Waiting {
            gist: self.gist(&found),
            number: found.row.number,
            id: found.id,
            feeds: found.feeds,
        };
        Ok(documents.into_iter().map(waiting).collect())
    }

    /// The length of the backlog. It takes time in proportion.
    pub fn count_backlog(&self) -> Result<u64> {
        // Rows stay from when a model was last in use.
        if self.space()?.has_backlog() { self.tables.count_backlog().map(i64::unsigned_abs) } else { Ok(0) }
    }

    /// For each text, the vector that this model has computed of it for any stored article.
    pub fn embeddings_of_texts(&self, model: &str, texts: &[&str]) -> Result<Vec<Option<Embedding>>> {
        let digests = Vec::from_iter(texts.iter().map(|text| digest(model, text)));
        let found = self.tables.embeddings_by_digest(&digests)?;
        Ok(found.iter().map(|numbers| unpack(numbers.as_ref()?)).collect())
    }

    fn gist(&self, document: &Document) -> Option<String> {
        self.parsed(document).filter(|dated| dated.article.embedding.is_none())?.article.gist()
    }
}

impl Writer {
    /// Lists some more articles in the backlog. The model's vectors are in use once all have been.
    pub fn list_articles_to_embed(&mut self) -> Result<()> {
        let space = self.space()?;
        let end = space.listed_from.map_or_else(|| self.tables().next_article(), Ok)?;
        let start = (end - LISTED_AT_ONCE).max(0);
        self.tables().list_in_backlog(start..end)?;
        if start == 0 {
            self.announce(Change::SpaceEntered);
        }
        self.tables().set_space(space.model.as_deref(), Some(start))
    }

    /// Takes articles out of the backlog, each with the model's vector if one could be computed.
    ///
    /// One whose text has changed meanwhile stays. So do all, if the model is no longer in use.
    pub fn put_embeddings(&mut self, model: &str, embedded: &[(Waiting, Option<Embedding>)]) -> Result<()> {
        if self.space()?.model_in_use() != Some(model) {
            return Ok(());
        }
        let numbers = Vec::from_iter(embedded.iter().map(|(waiting, _)| waiting.number));
        let documents = self.tables().documents_by_number(&numbers)?;
        let gists: HashMap<_, _> =
            documents.iter().filter_map(|found| Some((found.row.number, self.gist(found)?))).collect();

        let (mut done, mut rows) = (Vec::new(), Vec::new());
        for (Waiting { number, gist, .. }, embedding) in embedded {
            if gists.get(number) == gist.as_ref() {
                done.push(*number);
                rows.extend(gist.as_ref().zip(embedding.as_ref()).map(|(gist, embedding)| EmbeddingRow {
                    article: *number,
                    digest: digest(model, gist),
                    numbers: pack(embedding),
                }));
            }
        }
        self.tables().delete_embeddings(&done)?;
        self.tables().insert_embeddings(&rows)?;
        if !rows.is_empty() {
            self.announce(Change::Embeddings(rows.iter().map(|row| row.article).collect()));
        }
        Ok(())
    }
}
