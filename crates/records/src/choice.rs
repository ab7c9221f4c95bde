use serde::{Deserialize, Serialize};

use crate::Timestamp;

/// What a reader has chosen, as opposed to what their reading suggests.
///
/// Choices name words, never an interest's number, so they outlast a rebuild.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Preferences {
    /// Each counts as an article with these words, read at that time.
    pub followed: Vec<Keywords>,
    /// Articles about any of these are not offered.
    pub muted: Vec<Keywords>,
    /// What was read about any of these before its time no longer shapes the reader's interests.
    pub forgotten: Vec<Keywords>,
    /// Articles from these sources are not offered.
    pub muted_sources: Vec<String>,
}

/// A subject, named by its words.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Keywords {
    /// The words as a person would type them.
    pub words: Vec<String>,
    /// When the choice was made.
    pub time: Timestamp,
}

/// What editors have decided about one article.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Curation {
    /// A hidden article shows nowhere.
    pub hidden: bool,
    /// A fixed place in every recommended list.
    pub pin: Option<Pin>,
    /// A push up or down in every recommended list.
    pub boost: Option<Boost>,
}

/// A fixed place for an article.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Pin {
    /// Its place, where 1 is the top.
    #[cfg_attr(feature = "openapi", schema(minimum = 1, maximum = 65_535))]
    pub position: u16,
    /// When the pin lapses.
    pub until: Timestamp,
}

/// A push for an article.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Boost {
    /// The article ranks as if it were this many times as likely to be read.
    #[cfg_attr(feature = "openapi", schema(minimum = 0.001, maximum = 1000))]
    pub factor: f32,
    /// When the boost lapses.
    pub until: Timestamp,
}
