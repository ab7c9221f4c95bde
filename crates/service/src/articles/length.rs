//! The one length of all supplied vectors.

use newsvane_records::Article;
use newsvane_store::View;

use crate::{Error, Result};

/// That of the stored vectors or, if there are none, of the first that is checked.
#[derive(Clone, Copy)]
pub(crate) struct EmbeddingLength {
    stored: Option<usize>,
    first: Option<usize>,
}

impl EmbeddingLength {
    pub fn of(view: &View) -> Result<Self> {
        Ok(Self { stored: view.space()?.supplied_length, first: None })
    }

    /// Refuses an article whose vector has another length.
    pub fn check(&mut self, article: &Article) -> Result<()> {
        let Some(found) = article.embedding.as_ref().map(|embedding| embedding.len()) else { return Ok(()) };
        let message = match (self.stored, *self.first.get_or_insert(found)) {
            (Some(stored), _) if stored != found => format!(
                "it has {found} numbers, and the stored articles' have {stored} \
                 (`newsvane model forget` deletes those, so that the length can change)"
            ),
            (None, first) if first != found => {
                format!("it has {found} numbers, and those before it have {first}")
            }
            _ => return Ok(()),
        };
        Err(Error::invalid("embedding", message))
    }
}
