use std::num::NonZeroU32;
use std::str::FromStr;

use compact_str::CompactString;
use serde::{Deserialize, Serialize};

use crate::{Id, Timestamp};

/// Something that a reader did with an article.
///
/// Events of one reader, article and kind are one event if they have the same id, or the same time and list. Two
/// that have no reader and different ids are never one.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Event {
    /// Without one, the event counts only toward the crowd.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reader: Option<Id>,
    /// It need not have arrived yet.
    pub article: Id,
    /// What happened.
    pub kind: Kind,
    /// When it happened.
    pub time: Timestamp,
    /// The list that the article was shown in: ours, or any that the caller made.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub list: Option<Id>,
    /// The box on the page.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(feature = "openapi", schema(value_type = Option<String>))]
    pub placement: Option<CompactString>,
    /// The time spent reading.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub seconds: Option<f32>,
    /// The article's place in its list, from 1.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(feature = "openapi", schema(value_type = Option<u32>, minimum = 1))]
    pub position: Option<NonZeroU32>,
    /// The sender's name for it, by which a retry is known.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub id: Option<Id>,
    /// It shapes its reader's lists and nobody else's, as its address had already had its say.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    #[cfg_attr(feature = "openapi", schema(required = false))]
    pub uncounted: bool,
}

impl Event {
    /// An event with none of the optional details.
    pub fn new(reader: Option<Id>, article: Id, kind: Kind, time: Timestamp) -> Self {
        Self {
            reader,
            article,
            kind,
            time,
            list: None,
            placement: None,
            seconds: None,
            position: None,
            id: None,
            uncounted: false,
        }
    }
}

/// What a reader did.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub enum Kind {
    /// Opened the article.
    #[default]
    Read,
    /// Had it on screen in a list.
    Shown,
    /// Asked for more like it.
    Like,
    /// Asked for less like it.
    Dislike,
    /// Does not want it offered again, and nothing is to be learnt from that.
    Dismiss,
}

/// Text that names no [`Kind`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0:?} is not a kind of event: use read, shown, like, dislike or dismiss")]
pub struct UnknownKind(String);

impl Kind {
    /// Every kind.
    pub const ALL: [Self; 5] = [Self::Read, Self::Shown, Self::Like, Self::Dislike, Self::Dismiss];

    /// The kind's name in files and in JSON.
    pub fn name(self) -> &'static str {
        match self {
            Self::Read => "read",
            Self::Shown => "shown",
            Self::Like => "like",
            Self::Dislike => "dislike",
            Self::Dismiss => "dismiss",
        }
    }
}

impl FromStr for Kind {
    type Err = UnknownKind;

    fn from_str(text: &str) -> Result<Self, UnknownKind> {
        let named = Self::ALL.into_iter().find(|kind| kind.name().eq_ignore_ascii_case(text));
        named.ok_or_else(|| UnknownKind(text.chars().take(64).collect()))
    }
}
