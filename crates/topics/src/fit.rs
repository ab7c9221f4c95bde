//! Fitting a corpus, and what comes of it.

use std::ops::Range;

use crate::model::Counts;
use crate::{Corpus, InvalidParameters, Model, Parameters, Topic, sampler};

/// Finds the topics of `corpus`. After each sweep, `progress` hears how many are done.
///
/// The same corpus and parameters give the same result.
pub fn fit(
    corpus: &Corpus,
    parameters: &Parameters,
    mut progress: impl FnMut(usize),
) -> Result<Fit, InvalidParameters> {
    parameters.check_for(corpus)?;
    // Not generic from here on, so the sampler is compiled, and optimised, with this crate.
    Ok(Fit::new(corpus, parameters, &mut progress))
}

/// The state of the sampler after its last sweep.
#[derive(Clone, Debug)]
pub struct Fit {
    assignments: Vec<Topic>,
    spans: Vec<Range<usize>>,
    counts: Counts,
}

impl Fit {
    fn new(corpus: &Corpus, parameters: &Parameters, progress: &mut dyn FnMut(usize)) -> Self {
        let assignments = sampler::sample(corpus, parameters, progress);
        let counts = Counts::new(corpus, &assignments, parameters);
        Self { assignments, spans: corpus.spans().collect(), counts }
    }

    /// For each document in order, the topic of each of its tokens.
    pub fn assignments(&self) -> impl ExactSizeIterator<Item = &[Topic]> {
        self.spans.iter().map(|span| &self.assignments[span.clone()])
    }

    /// Theta: each topic's share of a document, `(C_dk + alpha) / (C_d + K * alpha)`.
    ///
    /// # Panics
    /// If the corpus had no such document.
    pub fn document_mix(&self, document: usize) -> Vec<f32> {
        let Counts { topics, alpha, .. } = self.counts;
        let assigned = &self.assignments[self.spans[document].clone()];
        let mut counts = vec![0_u32; topics];
        for &topic in assigned {
            counts[usize::from(topic)] += 1;
        }
        let total = assigned.len() as f32 + topics as f32 * alpha;
        counts.into_iter().map(|count| (count as f32 + alpha) / total).collect()
    }

    /// Keeps the topics and forgets the documents.
    pub fn into_model(self) -> Model {
        Model::new(self.counts)
    }
}
