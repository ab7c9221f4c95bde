//! The limits on one article.

use newsvane_records::{Article, Extent};
use serde::Deserialize;
use serde_json::value::RawValue;

use super::Articles;
use crate::error::at_most;
use crate::{Limits, Result};

/// The JSON parser stops at 128 levels, so an article nested that deep could be stored and never read again.
const ATTRIBUTE_LEVELS: usize = 32;
const BYTES: &str = "bytes of text an article";

impl Articles {
    /// Refuses a batch whose JSON shows that some attributes are past a limit, before the work of sorting them.
    pub fn admit_json(&self, batch: &[u8]) -> Result<()> {
        #[derive(Deserialize)]
        struct Sent<'a> {
            #[serde(borrow)]
            attributes: Option<&'a RawValue>,
        }

        // What cannot be read here is explained when the articles are parsed.
        let batch: Vec<Sent> = serde_json::from_slice(batch).unwrap_or_default();
        batch.iter().enumerate().try_for_each(|(index, sent)| {
            let Extent { bytes, levels } = sent.attributes.map(Extent::least).unwrap_or_default();
            let fits = at_most(self.limits.article_bytes, BYTES, bytes, Some("attributes"));
            fits.and(check_levels(levels)).map_err(|error| error.at(index))
        })
    }
}

/// Refuses an article that is nested too deep, or has too much text. It then names the largest field.
pub(crate) fn check_size(article: &Article, limits: &Limits) -> Result<()> {
    let attributes = article.attributes.extent();
    check_levels(attributes.levels)?;
    let sizes = || article.text_sizes().into_iter().chain([(attributes.bytes, "attributes")]);
    let largest = sizes().max().map(|(_, field)| field);
    at_most(limits.article_bytes, BYTES, sizes().map(|(size, _)| size).sum(), largest)
}

fn check_levels(levels: usize) -> Result<()> {
    at_most(ATTRIBUTE_LEVELS, "levels of nesting", levels, Some("attributes"))
}
