use std::fmt;

use serde::{Deserialize, Serialize};

/// A group of `blend`'s features that tell of one thing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Signal {
    /// How much the article is being read.
    Trending,
    /// How often it is shown, and chosen when it is.
    ClickRate,
    /// Whether it is the sort of article that this reader reads: popular or rare, for regulars or for passers-by.
    Audience,
    /// Its age, and whether it came after the reader's last visit.
    Freshness,
    /// How often it is read with or after the reader's last articles.
    CoRead,
    /// Whether this reader has been shown it or has read it.
    Seen,
    /// Its closeness in words to what the reader read last, has read before, and has passed over.
    Words,
    /// The same in meaning, and how the articles that mean much the same have done.
    Meaning,
    /// Its score by multiple topic tracking.
    Interests,
    /// Its score by the reader's own word model, which is fitted where there is no crowd.
    Personal,
    /// Topics, which no feature of `blend` uses. To leave them out changes nothing.
    Topics,
    /// The reader's affinity for its categories.
    Category,
    /// The reader's affinity for its source.
    Source,
    /// The reader's session and the site's traffic, which are the same for every article in a list.
    Occasion,
}

impl fmt::Display for Signal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}
