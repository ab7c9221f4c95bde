use serde::{Deserialize, Serialize};

use crate::math::{add_scaled, dot};

/// The topics of what an article's readers had read before it.
///
/// It places an article that is too new for the model, and tells who reads an article, not what it says.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Audience {
    sum: Vec<f32>,
    length: f32,
}

impl Audience {
    /// Counts in a reader, by the topic mix of their last reads.
    pub fn add(&mut self, mix: &[f32]) {
        self.sum.resize(mix.len(), 0.0);
        add_scaled(&mut self.sum, 1.0, mix);
        self.length = dot(&self.sum, &self.sum).sqrt();
    }

    /// The cosine with a reader's interest, held back while the audience is small.
    pub fn fit(&self, interest: &[f32]) -> f32 {
        dot(interest, &self.sum) / (self.length + 0.5)
    }
}
