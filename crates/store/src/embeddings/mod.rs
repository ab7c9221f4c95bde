//! Vectors of meaning, which must all be of one space.
//!
//! A *supplied* vector is part of its article. A *computed* one is a model's, and is stored beside the article.
//! Whenever the space changes, all computed vectors are put out of use at a stroke. The articles are then *listed* in
//! the backlog, in many short transactions, and each has a vector again once it has left that.

mod backlog;
mod packing;
pub(crate) mod tables;

use newsvane_records::{Article, Embedding};

pub use self::backlog::Waiting;
pub(crate) use self::packing::unpack;
use crate::change::Change;
use crate::codes::row_count;
use crate::tables::Number;
use crate::{Result, View, Writer};

/// Which vectors a store has.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Space {
    /// The identity of the model that is to compute them.
    pub model: Option<String>,
    /// How many numbers the supplied vectors have, if any stored article has one.
    pub supplied_length: Option<usize>,
    /// The articles from this number on have been listed, if that has begun.
    listed_from: Option<Number>,
}

impl Space {
    /// Whether the listing for the model has begun, or ended.
    pub fn has_backlog(&self) -> bool {
        self.listed_from.is_some()
    }

    /// The model whose vectors are in use.
    pub fn model_in_use(&self) -> Option<&str> {
        self.model.as_deref().filter(|_| self.listed_from == Some(0))
    }
}

/// An article that is written, and the JSON that it replaces.
pub(crate) struct Edit<'a> {
    pub number: Number,
    pub article: &'a Article,
    pub held: Option<&'a str>,
}

impl View {
    /// Which vectors there are.
    pub fn space(&self) -> Result<Space> {
        self.tables.space()
    }

    /// Up to `limit` of the articles that have a supplied vector, those that were known first.
    pub fn articles_with_embeddings(&self, limit: usize) -> Result<Vec<Article>> {
        let documents = self.tables.documents_by_number(&self.tables.supplied(row_count(limit))?)?;
        Ok(documents.iter().filter_map(|found| Some(self.parsed(found)?.article)).collect())
    }

    /// The articles that have a supplied vector. It takes time in proportion, as does the next.
    pub fn count_supplied_embeddings(&self) -> Result<u64> {
        self.tables.count_supplied().map(i64::unsigned_abs)
    }

    /// The articles that have a computed vector in use.
    pub fn count_computed_embeddings(&self) -> Result<u64> {
        self.tables.count_usable_embeddings().map(i64::unsigned_abs)
    }

    pub(crate) fn computed_embeddings(&self, articles: &[Number]) -> Result<Vec<(u64, Embedding)>> {
        let rows = self.tables.usable_embeddings(articles)?.into_iter();
        Ok(rows.filter_map(|(key, numbers)| Some((key.cast_unsigned(), unpack(&numbers)?))).collect())
    }
}

impl Writer {
    /// Puts every computed vector out of use, and names the model that is to compute the next.
    pub fn set_model(&mut self, model: Option<&str>) -> Result<()> {
        let space = self.space()?;
        if space.model_in_use().is_some() {
            self.announce_first(Change::SpaceLeft { has_supplied: space.supplied_length.is_some() });
        }
        self.tables().set_space(model, None)
    }

    /// Takes the supplied vectors out of up to `limit` articles, and counts those.
    pub fn delete_supplied_embeddings(&mut self, limit: usize) -> Result<usize> {
        let numbers = self.tables().supplied(row_count(limit))?;
        let documents = self.tables().documents_by_number(&numbers)?;
        let readable = documents.iter().filter_map(|found| self.parsed(found));
        let bare = Vec::from_iter(
            readable.map(|dated| (Article { embedding: None, ..dated.article }, dated.first_seen)),
        );
        self.put_articles(&bare)?;
        // Some may be unreadable.
        let rest = Vec::from_iter(numbers.iter().map(|&number| (number, None)));
        self.set_supplied(&self.space()?, &rest)?;
        Ok(numbers.len())
    }

    /// Drops the vectors that these edits outdate, and adds the articles that then lack one to the backlog.
    pub(crate) fn revise_embeddings(&mut self, edits: &[Edit]) -> Result<()> {
        if edits.is_empty() {
            return Ok(());
        }
        let space = self.space()?;
        let (mut supplied, mut outdated, mut lacking) = (Vec::new(), Vec::new(), Vec::new());
        for edit @ &Edit { number, article, held } in edits.iter().filter(|edit| !edit.keeps_computed()) {
            let length = article.embedding.as_ref().map(|embedding| row_count(embedding.len()));
            if length.is_some() || (held.is_some() && space.supplied_length.is_some()) {
                supplied.push((number, length));
            }
            outdated.extend(held.map(|_| number));
            if space.has_backlog() && edit.needs_computed() {
                lacking.push(number);
            }
        }
        self.set_supplied(&space, &supplied)?;
        self.tables().delete_embeddings(&outdated)?;
        self.tables().add_to_backlog(&lacking)
    }

    /// Deletes whatever is kept about the vectors of articles that have been deleted.
    pub(crate) fn delete_embeddings(&mut self, articles: &[Number]) -> Result<()> {
        if articles.is_empty() {
            return Ok(());
        }
        let none = Vec::from_iter(articles.iter().map(|&number| (number, None)));
        self.set_supplied(&self.space()?, &none)?;
        self.tables().delete_embeddings(articles)
    }

    /// The first supplied vector begins a space, and the last to go ends it.
    fn set_supplied(&mut self, before: &Space, lengths: &[(Number, Option<i64>)]) -> Result<()> {
        if lengths.is_empty() {
            return Ok(());
        }
        self.tables().set_supplied(lengths)?;
        if self.space()?.supplied_length == before.supplied_length {
            return Ok(());
        }
        if before.supplied_length.is_some() || before.model_in_use().is_some() {
            self.announce_first(Change::SpaceLeft { has_supplied: false });
        }
        self.tables().set_space(before.model.as_deref(), None)
    }
}

impl Edit<'_> {
    fn needs_computed(&self) -> bool {
        self.article.embedding.is_none() && self.article.gist().is_some()
    }

    /// Whether the article has no supplied vector, before or after, and the same text to compute one from.
    fn keeps_computed(&self) -> bool {
        let held = || serde_json::from_str::<Article>(self.held?).ok();
        self.article.embedding.is_none()
            && held().is_some_and(|held| held.embedding.is_none() && held.gist() == self.article.gist())
    }
}
