//! What to measure.

use std::num::NonZeroUsize;
use std::str::FromStr;

use newsvane_engine::{Method, Settings};
use newsvane_records::{Id, Timestamp};

use crate::error::named;
use crate::{Error, Log, Protocol, Variation};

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
    /// The log to give to an [`Experiment`](crate::Experiment), which for `own-feeds` is made from the one that was read.
    pub fn prepare(&self, log: Log) -> Log {
        if self.protocol == Some(Protocol::OwnFeeds) { log.with_own_feeds() } else { log }
    }

    /// Refuses the options that `protocol` would ignore.
    pub(crate) fn check_options(&self, protocol: Protocol) -> Result<(), Error> {
        use Protocol::{LastFive, NextRead, OwnFeeds, ShownList, Stream, Tracking};
        let options: [(_, _, &[Protocol]); 7] = [
            ("--from", self.from.is_some(), &[NextRead, ShownList, OwnFeeds, Tracking]),
            ("--count", self.count.is_some(), &[NextRead, LastFive, Stream, Tracking]),
            ("--most-reads", self.most_reads.is_some(), &[NextRead, LastFive]),
            ("--frozen", self.frozen.is_some(), &[NextRead, ShownList, OwnFeeds]),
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
