//! The protocols, and which log and methods suit each.

use std::fmt;
use std::str::FromStr;

use newsvane_engine::Method;
use newsvane_records::Kind;

use crate::error::named;
use crate::{Error, Log};

/// A way of questioning a method and scoring its answers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Protocol {
    /// Before each read, a list from the whole catalogue.
    NextRead,
    /// Each list that was shown, reordered.
    ShownList,
    /// The same, for readers who each have their own copy of every article, so that no crowd helps.
    OwnFeeds,
    /// One reader alone, with a few picks from every hundred new stories.
    Stream,
    /// The tracking paper's experiment.
    Tracking,
    /// The drift paper's experiment: each reader's last five reads are held out.
    LastFive,
}

impl Protocol {
    const ALL: [Self; 6] =
        [Self::NextRead, Self::ShownList, Self::OwnFeeds, Self::Stream, Self::Tracking, Self::LastFive];

    fn name(self) -> &'static str {
        match self {
            Self::NextRead => "next-read",
            Self::ShownList => "shown-list",
            Self::OwnFeeds => "own-feeds",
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
            Self::OwnFeeds => {
                "Each reader has their own copy of every article, as with private feeds, so no count of the crowd’s \
                 applies. Every method reorders each list that was shown. Guessing scores an AUC of 0.5."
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
            Self::OwnFeeds => vec![Method::Blend, Method::Mtt, Method::Rocchio, Method::Newest],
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
