//! Whether a model's vectors are of the same space as the supplied ones.

use newsvane_records::Embedding;
use newsvane_store::{Space, View};
use parking_lot::Mutex;

use crate::Result;
use crate::node::Model;

/// The supplied vectors that are compared, if their articles have text.
const SAMPLE: usize = 8;
/// One model gives a text much the same vector however it is run, and two models give it unrelated ones.
const COSINE: f32 = 0.9;

/// Texts with their supplied vectors.
type Sample = Vec<(String, Embedding)>;

/// The last sample and its verdict, as the sample seldom changes.
#[derive(Default)]
pub(super) struct Agreement(Mutex<(Sample, bool)>);

impl Agreement {
    /// Whether there are no supplied vectors, or the model gives most of a sample's texts theirs.
    pub fn holds(&self, model: &Model, view: &View, space: &Space) -> Result<bool> {
        if space.supplied_length != Some(model.dimensions()) {
            return Ok(space.supplied_length.is_none());
        }
        let articles = view.articles_with_embeddings(SAMPLE)?.into_iter();
        let sample =
            Vec::from_iter(articles.filter_map(|article| Some((article.gist()?, article.embedding?))));
        let mut last = self.0.lock();
        if last.0 != sample {
            let own = model.embed(&Vec::from_iter(sample.iter().map(|(text, _)| text.as_str())))?;
            let pairs =
                own.iter().zip(&sample).filter_map(|(own, (_, supplied))| Some((own.as_ref()?, supplied)));
            let alike = pairs.filter(|(own, supplied)| own.cosine(supplied) >= COSINE).count();
            let agrees = 2 * alike > sample.len();
            *last = (sample, agrees);
        }
        Ok(last.1)
    }
}
