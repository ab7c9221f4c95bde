//! What to measure.

use std::fmt;
use std::num::NonZeroUsize;
use std::str::FromStr;

use newsvane_engine::{Method, Settings};
use newsvane_records::{Id, Kind, Timestamp};

use crate::{Error, Log, Sweep, Variation};

/// What to measure. Whatever is left empty is chosen to suit the log.
#[derive(Clone, Default)]
pub struct Plan {
    /// How methods are questioned and scored.
    pub protocol: Option<Protocol>,
    /// The methods to compare.
    pub methods: Vec<Method>,
    /// The engine's settings.
    pub settings: Settings,
    /// Every method runs once under each of these changes to the settings.
    pub variations: Vec<Variation>,
    /// When scoring starts. Everything earlier is only learnt from.
    pub from: Option<Timestamp>,
    /// Scores one case in this many.
    pub every: Option<NonZeroUsize>,
    /// The length of a list.
    pub count: Option<NonZeroUsize>,
    /// Readers with more reads than this are taken for crawlers and not scored.
    pub most_reads: Option<usize>,
    /// What stops at the split.
    pub frozen: Option<Frozen>,
    /// The judged topics for one simulated reader to follow.
    pub follow: Vec<Id>,
    /// The seed from which simulated readers draw their topics.
    pub seed: Option<u64>,
    /// The reader whose lists are shown in full under `last-five`.
    pub case_study: Option<Id>,
}

impl Plan {
    /// Refuses the options that `protocol` would ignore.
    pub(crate) fn check_options(&self, protocol: Protocol) -> Result<(), Error> {
        use Protocol::{LastFive, NextRead, ShownList, Stream, Tracking};
        let options: [(_, _, &[Protocol]); 8] = [
            ("--from", self.from.is_some(), &[NextRead, ShownList, Tracking]),
            ("--every", self.every.is_some(), &[NextRead, ShownList, LastFive, Stream, Tracking]),
            ("--count", self.count.is_some(), &[NextRead, LastFive, Stream, Tracking]),
            ("--most-reads", self.most_reads.is_some(), &[NextRead, LastFive]),
            ("--frozen", self.frozen.is_some(), &[NextRead, ShownList]),
            ("--follow", !self.follow.is_empty(), &[Stream, Tracking]),
            ("--seed", self.seed.is_some(), &[Stream, Tracking]),
            ("--reader", self.case_study.is_some(), &[LastFive]),
        ];
        match options.into_iter().find(|(_, given, users)| *given && !users.contains(&protocol)) {
            Some((option, ..)) => Err(Error::Meaningless { option, protocol }),
            None => Ok(()),
        }
    }

    pub(crate) fn most_reads(&self) -> usize {
        self.most_reads.unwrap_or(500)
    }

    pub(crate) fn step(&self) -> usize {
        self.every.map_or(1, NonZeroUsize::get)
    }

    /// The list lengths to measure: the one asked for, or else the protocol's own.
    pub(crate) fn counts_or(&self, usual: &[usize]) -> Vec<usize> {
        self.count.map_or_else(|| usual.to_vec(), |count| vec![count.get()])
    }
}

/// A way of questioning a method and scoring its answers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Protocol {
    /// Before each read, a list from the whole catalogue.
    NextRead,
    /// Each list that was shown, reordered.
    ShownList,
    /// One reader alone, with a few picks from every hundred new stories.
    Stream,
    /// The tracking paper's experiment.
    Tracking,
    /// The drift paper's experiment: each reader's last five reads are held out.
    LastFive,
}

impl Protocol {
    const ALL: [Self; 5] = [Self::NextRead, Self::ShownList, Self::Stream, Self::Tracking, Self::LastFive];

    fn name(self) -> &'static str {
        match self {
            Self::NextRead => "next-read",
            Self::ShownList => "shown-list",
            Self::Stream => "stream",
            Self::Tracking => "tracking",
            Self::LastFive => "last-five",
        }
    }

    /// What it asks of a method, for a report.
    pub(crate) fn description(self) -> &'static str {
        match self {
            Self::NextRead => {
                "The log is replayed in time order. Just before each read, every method picks from the whole \
                 catalogue, and scores a hit if it lists the article that was read."
            }
            Self::ShownList => {
                "The log is replayed in time order. Every method reorders each list that was shown. AUC is the \
                 chance that it puts a read article above an unread one, so guessing scores 0.5."
            }
            Self::Stream => {
                "Each reader is alone with an empty engine. A method picks from each batch of new stories, and \
                 learns which of its picks were wanted. Precision is the share that were."
            }
            Self::Tracking => {
                "For a list of size N the stories are cut into N equal runs. A method picks the best of each \
                 run, and learns whether it was wanted before the next. Precision is the share that were."
            }
            Self::LastFive => {
                "Each reader’s last five reads are hidden, and every method tries to list them. Precision is \
                 the share of a list that they fill, and recall is the share of the five that are listed."
            }
        }
    }

    /// The protocol that makes most of what `log` records.
    pub(crate) fn suited_to(log: &Log) -> Self {
        if !log.judgements.is_empty() {
            Self::Stream
        } else if log.rows.iter().any(|row| row.kind == Kind::Shown && row.list.is_some()) {
            Self::ShownList
        } else {
            Self::NextRead
        }
    }

    /// The methods that are compared when none is named.
    pub(crate) fn usual_methods(self) -> Vec<Method> {
        match self {
            Self::NextRead | Self::ShownList => Method::ALL.to_vec(),
            Self::Stream => vec![Method::Blend, Method::Mtt, Method::MttStatic, Method::Rocchio],
            Self::Tracking => vec![Method::Mtt, Method::MttStatic, Method::Rocchio],
            Self::LastFive => vec![Method::LdaCf, Method::Lda],
        }
    }

    pub(crate) fn cannot_apply(self, reason: impl Into<String>) -> Error {
        Error::CannotApply { protocol: self, reason: reason.into() }
    }
}

impl fmt::Display for Protocol {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

impl FromStr for Protocol {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        named(text, &Self::ALL.map(|protocol| (protocol.name(), protocol)))
    }
}

/// What stops at the split. New articles arrive either way.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Frozen {
    /// The engine hears of no later event, as in most published results.
    Everything,
    /// No model is fitted again, but counts and readers' histories stay up to date.
    Models,
}

impl FromStr for Frozen {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        named(text, &[("everything", Self::Everything), ("models", Self::Models)])
    }
}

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

fn named<T: Copy>(text: &str, choices: &[(&str, T)]) -> Result<T, Error> {
    choices.iter().find(|(name, _)| *name == text).map(|&(_, choice)| choice).ok_or_else(|| {
        let names: Vec<_> = choices.iter().map(|(name, _)| *name).collect();
        Error::unrecognised(text, format!("one of {}", names.join(", ")))
    })
}
