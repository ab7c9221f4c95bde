//! Sentence vectors from BERT-style models: texts that mean much the same get vectors with a high cosine.
//!
//! A [`Cache`] holds the models that were fetched from a [`Hub`], and an [`Encoder`] runs one.
//!
//! ```no_run
//! use newsvane_encoder::{Cache, Encoder, Hub, Name};
//!
//! let folder = Cache::of_user().fetch(&Hub::from_env()?, &Name::default(), |_progress| {})?;
//! let vectors = Encoder::load(&folder)?.embed(&["The bank cuts rates", "央行降息"])?;
//! let cosine: f32 = vectors[0].iter().zip(&vectors[1]).map(|(a, b)| a * b).sum();
//! # Ok::<_, newsvane_encoder::Error>(())
//! ```

mod cache;
mod config;
mod encoder;
mod error;
mod folder;
mod hub;
mod model;
mod network;
#[cfg(feature = "test-models")]
pub mod testing;
mod tokenizer;
mod weights;

pub use cache::{Cache, Progress};
pub use encoder::{Encoder, Identity};
pub use error::Error;
pub use hub::Hub;
pub use model::{DEFAULT_MODEL, DEFAULT_MODEL_BYTES, Model, Name};
