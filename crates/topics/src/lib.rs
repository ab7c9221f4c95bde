//! Latent Dirichlet allocation (Blei, Ng and Jordan, 2003) over documents of numbered words.
//!
//! [`fit`] finds topics by collapsed Gibbs sampling (Griffiths and Steyvers, 2004), and the [`Model`] that
//! it leaves gives the topics of documents that it has not seen. There is no text analysis and no I/O here.
//!
//! ```
//! use newsvane_topics::{Corpus, Parameters, fit};
//!
//! let mut corpus = Corpus::new();
//! for _ in 0..20 {
//!     corpus.push([0, 1, 2, 0, 1]);
//!     corpus.push([3, 4, 5, 4, 3]);
//! }
//! let model = fit(&corpus, &Parameters { topics: 2, ..Parameters::default() }, |_| {})?.into_model();
//!
//! let (one, other) = (model.fold_in(&[(0, 2.0), (2, 1.0)]), model.fold_in(&[(4, 3.0)]));
//! assert!((one[0] - other[0]).abs() > 0.8);
//! # Ok::<(), newsvane_topics::InvalidParameters>(())
//! ```

mod corpus;
mod fit;
mod fold_in;
mod lanes;
mod model;
mod parameters;
mod sampler;

pub use corpus::Corpus;
pub use fit::{Fit, fit};
pub use model::Model;
pub use parameters::{InvalidParameters, Parameters};

/// A topic's number, from 0.
pub type Topic = u16;
