//! Stored articles as readers are shown them.

use std::sync::Arc;

use newsvane_feeds::sanitise;
use newsvane_records::{Curation, DatedArticle, Id};

use super::Articles;
use crate::{Caller, Result, choice_kinds};

/// One page of stored articles, without their markup.
#[derive(Clone, Debug, Default)]
pub struct Shelf {
    /// Only those that the caller may be shown now.
    pub articles: Vec<DatedArticle>,
    /// Where the next page starts, if there is one.
    pub next: Option<usize>,
}

impl Shelf {
    pub(crate) const PAGE: usize = 20;
}

impl Articles {
    /// Those of these articles that the caller may be shown now, whole and in the order given.
    ///
    /// Whatever shows stored articles other than in a list goes through this. `body_html` is safe to embed.
    pub fn shown_to(&self, caller: &Caller, ids: &[&Id]) -> Result<Vec<DatedArticle>> {
        let keys = Vec::from_iter(ids.iter().map(|id| id.fingerprint()));
        let mut shown = self.visible(caller.reader(None)?.as_ref(), &keys)?;
        // Publishers and logs can send markup too, and that is stored as it came.
        for html in shown.iter_mut().filter_map(|dated| dated.article.body_html.as_mut()) {
            *html = sanitise(html, None);
        }
        Ok(shown)
    }

    /// The same for a reader, or else for anybody, by the fingerprints of ids. `body_html` is not safe.
    pub(crate) fn visible(&self, reader: Option<&Id>, keys: &[u64]) -> Result<Vec<DatedArticle>> {
        let (view, now) = (self.node.read()?, self.node.now());
        let viewer = view.viewer(reader)?;
        let mut shown = Vec::new();
        for DatedArticle { article, first_seen, feeds, computed } in view.articles_by_key(keys)? {
            let curation: Curation = view.choice(choice_kinds::CURATION, &article.id)?.unwrap_or_default();
            if article.showing_period().contains(&now) && !curation.hidden && viewer.may_see(&feeds) {
                let seen = viewer.as_seen(&Arc::new(article), &feeds);
                shown.push(DatedArticle { article: Arc::unwrap_or_clone(seen), first_seen, feeds, computed });
            }
        }
        shown.sort_by_cached_key(|dated| place_of(dated, keys));
        Ok(shown)
    }

    /// A page of those of these articles that the reader may see. Whether there is a next one tells nothing of the rest.
    pub(crate) fn shelf(&self, reader: Option<&Id>, keys: &[u64], from: usize) -> Result<Shelf> {
        let mut articles = Vec::new();
        for batch in keys.get(from..).unwrap_or_default().chunks(Shelf::PAGE + 1) {
            for mut dated in self.visible(reader, batch)? {
                if articles.len() == Shelf::PAGE {
                    return Ok(Shelf { articles, next: place_of(&dated, keys) });
                }
                dated.article.body_html = None;
                articles.push(dated);
            }
        }
        Ok(Shelf { articles, next: None })
    }
}

fn place_of(dated: &DatedArticle, keys: &[u64]) -> Option<usize> {
    let key = dated.article.id.fingerprint();
    keys.iter().position(|&other| other == key)
}
