//! The two papers' experiments.

use std::str::FromStr;

use crate::error::named;
use crate::{Error, Protocol, Sweep, Variation};

/// A paper whose whole experiment can be run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Paper {
    /// Chen and Chen's multiple topic tracking.
    Tracking,
    /// Hot news recommendation from changing topic interests.
    Drift,
}

impl Paper {
    /// The paper's protocol.
    pub fn protocol(self) -> Protocol {
        match self {
            Self::Tracking => Protocol::Tracking,
            Self::Drift => Protocol::LastFive,
        }
    }

    /// The settings as they are, and then each point of the paper's curves, one setting at a time.
    pub fn variations(self) -> Vec<Variation> {
        let curves: &[(&str, &[&str])] = match self {
            Self::Tracking => &[],
            Self::Drift => &[
                ("lda.alpha", &["0.02", "0.06", "0.12", "0.25", "0.5", "1"]),
                ("lda.beta", &["0.001", "0.01", "0.05", "0.1", "0.5"]),
                ("lda.topics", &["10", "20", "50", "100", "200"]),
                ("lda.decay", &["0", "0.5", "2"]),
                ("lda.tokens", &["words", "articles"]),
                ("lda.votes", &["true", "false"]),
                // The sampler's luck, which no interval between readers shows, as a scale for the rest.
                ("seed", &["1", "2", "3", "4", "5"]),
            ],
        };
        let points = curves.iter().flat_map(|(name, values)| Variation::grid(&[Sweep::new(name, values)]));
        std::iter::once(Variation::default()).chain(points).collect()
    }
}

impl FromStr for Paper {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        named(text, &[("tracking", Self::Tracking), ("drift", Self::Drift)])
    }
}
