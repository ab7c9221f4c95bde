use std::collections::BTreeMap;
use std::num::NonZeroU32;
use std::path::PathBuf;
use std::str::FromStr;

use newsvane_records::Timestamp;
use serde::{Deserialize, Serialize};

use crate::FeedSettings;

/// Everything that shapes a [`Service`](crate::Service).
#[derive(Clone, Debug, Default)]
pub struct Settings {
    /// The settings of the main engine.
    pub engine: newsvane_engine::Settings,
    /// Further settings, for the arms of experiments.
    pub variants: BTreeMap<String, newsvane_engine::Settings>,
    /// What one request may hold.
    pub limits: Limits,
    /// Snapshots, retention and the search index.
    pub storage: Storage,
    /// How feeds are polled.
    pub feeds: FeedSettings,
}

/// What "now" means.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
pub enum Clock {
    /// The time of day. Models are fitted in the background.
    #[default]
    Wall,
    /// The latest event's time. Models are fitted in step with the data, so a replay is repeatable.
    Log,
}

impl Clock {
    /// The latest time that a record can truly have.
    pub(crate) fn present(self, latest_event: Option<Timestamp>) -> Timestamp {
        match self {
            Self::Wall => Timestamp::now(),
            Self::Log => latest_event.unwrap_or(Timestamp::MAX),
        }
    }

    /// A sender's clock that runs fast must not move the engine's.
    pub(crate) fn keep_to_the_past<'a>(self, times: impl Iterator<Item = &'a mut Timestamp>) {
        if self == Self::Wall {
            let now = Timestamp::now();
            times.for_each(|time| *time = now.min(*time));
        }
    }
}

impl FromStr for Clock {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        match text {
            "wall" => Ok(Self::Wall),
            "log" => Ok(Self::Log),
            _ => Err("use wall or log"),
        }
    }
}

/// What one request may hold, and what one member of the public may send in an hour.
#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Limits {
    /// Articles in a batch.
    pub articles: usize,
    /// Events in a batch.
    pub events: usize,
    /// Events in a batch from a site key or a reader token.
    pub public_events: usize,
    /// Bytes of text in an article.
    pub article_bytes: usize,
    /// Items in a list.
    pub count: usize,
    /// Ids to rank or to exclude.
    pub ids: usize,
    /// Ids in a request's context, and values in each of its filters.
    pub context: usize,
    /// Events that one address, or one reader who has signed in, may store in an hour. Long ones count as several.
    pub hourly_events: NonZeroU32,
    /// Articles that have not arrived, and that their events may name in an hour.
    pub hourly_unknown_articles: NonZeroU32,
    /// Visitors' tokens that one address may get in an hour.
    pub hourly_tokens: NonZeroU32,
}

impl Default for Limits {
    fn default() -> Self {
        let count = |count| NonZeroU32::new(count).unwrap_or(NonZeroU32::MIN);
        Self {
            articles: 10_000,
            events: 50_000,
            public_events: 500,
            article_bytes: 4 << 20,
            count: 1000,
            ids: 10_000,
            context: 200,
            hourly_events: count(100_000),
            hourly_unknown_articles: count(200),
            hourly_tokens: count(600),
        }
    }
}

/// Snapshots, retention and the search index.
#[derive(Clone, Debug, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Storage {
    /// The seconds between a server's snapshots.
    pub snapshot_seconds: u32,
    /// If set, a server deletes older events.
    pub keep_events_days: Option<NonZeroU32>,
    /// If set, a server deletes older articles.
    pub keep_articles_days: Option<NonZeroU32>,
    /// Where the search index goes, if not in the store's folder or, for PostgreSQL, the user's cache folder.
    pub search_folder: Option<PathBuf>,
}

impl Default for Storage {
    fn default() -> Self {
        Self { snapshot_seconds: 600, keep_events_days: None, keep_articles_days: None, search_folder: None }
    }
}
