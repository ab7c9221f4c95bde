//! A listwise ranking network that trains itself on a stream of examples.
//!
//! A [`Ranker`] starts as a linear formula over the caller's features. Given [`Example`]s, it hands out
//! [`Refit`]s that can run on any thread, and adopts a refitted network only if that does better on the
//! newest examples, which it was not fitted on. Features have names, by which what it has [`Learnt`] carries
//! over to a ranker with other features. It knows nothing about news.

mod example;
mod features;
mod gradient;
mod network;
mod ranker;
mod scoring;
mod table;
mod trainee;

pub use example::Example;
pub use features::Feature;
pub use network::Network;
pub use ranker::{Learnt, Ranker, Refit, Refitted, Settings, Status};
pub use table::Table;

/// The random number generator behind every seeded choice.
pub type Rng = rand_xoshiro::Xoshiro256PlusPlus;
