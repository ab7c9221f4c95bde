use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

/// A way to choose and order articles.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Method {
    /// Every signal, weighed by a ranker that trains itself.
    #[default]
    Blend,
    /// Multiple topic tracking (Chen and Chen, 2011), learning from all feedback.
    Mtt,
    /// Multiple topic tracking, learning only from reads that were not recommended.
    MttStatic,
    /// One term profile for each reader.
    Rocchio,
    /// Closeness to the reader's drifting topic mix.
    Lda,
    /// The same, among what readers with a like mix have read.
    LdaCf,
    /// Recent reads.
    Trending,
    /// What is read with and after the reader's last articles.
    CoRead,
    /// The latest first.
    Newest,
}

/// Text that names no [`Method`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0:?} is not a method: use one of {all}", all = Method::ALL.map(Method::name).join(", "))]
pub struct UnknownMethod(String);

impl Method {
    /// Every method.
    pub const ALL: [Self; 9] = [
        Self::Blend,
        Self::Mtt,
        Self::MttStatic,
        Self::Rocchio,
        Self::Lda,
        Self::LdaCf,
        Self::Trending,
        Self::CoRead,
        Self::Newest,
    ];

    /// The method's name in commands and requests.
    pub fn name(self) -> &'static str {
        match self {
            Self::Blend => "blend",
            Self::Mtt => "mtt",
            Self::MttStatic => "mtt-static",
            Self::Rocchio => "rocchio",
            Self::Lda => "lda",
            Self::LdaCf => "lda-cf",
            Self::Trending => "trending",
            Self::CoRead => "co-read",
            Self::Newest => "newest",
        }
    }
}

impl FromStr for Method {
    type Err = UnknownMethod;

    fn from_str(text: &str) -> Result<Self, UnknownMethod> {
        Self::ALL.into_iter().find(|method| method.name() == text).ok_or_else(|| UnknownMethod(text.into()))
    }
}

impl fmt::Display for Method {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}
