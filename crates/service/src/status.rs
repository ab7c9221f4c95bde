use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use crate::Service;

/// How the service is doing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Status {
    /// Articles that can be recommended.
    pub live_articles: u64,
    /// Articles in memory.
    pub articles: u64,
    /// Readers in memory.
    pub readers: u64,
    /// Events that the engine has taken in.
    pub events: u64,
    /// Those of them whose article was not stored at the time.
    pub orphan_events: u64,
    /// Whether a replay is called for or under way.
    pub is_replaying: bool,
    /// Models fitted in the background.
    pub fits: u64,
    /// Failures of background work, each of which is logged.
    pub upkeep_failures: u64,
}

/// The value of one figure.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reading {
    /// It goes up and down.
    Level(u64),
    /// It only goes up, except at a restart.
    Total(u64),
}

/// What the background work counts.
#[derive(Default)]
pub(crate) struct Counters {
    pub fits: AtomicU64,
    pub failures: AtomicU64,
}

impl Service {
    /// The main engine's figures. It does no I/O and never waits for the engine.
    pub fn status(&self) -> Status {
        let facts = self.main.memory.facts();
        Status {
            live_articles: facts.live_articles as u64,
            articles: facts.articles as u64,
            readers: facts.readers as u64,
            events: facts.events,
            orphan_events: facts.orphan_events,
            is_replaying: facts.wants_replay,
            fits: self.counters.fits.load(Relaxed),
            upkeep_failures: self.counters.failures.load(Relaxed),
        }
    }
}

impl Status {
    /// Each figure with its name and meaning.
    pub fn readings(&self) -> [(&'static str, &'static str, Reading); 8] {
        use Reading::{Level, Total};
        [
            ("live_articles", "Articles that can be recommended", Level(self.live_articles)),
            ("articles_in_memory", "Articles in memory", Level(self.articles)),
            ("readers_in_memory", "Readers in memory", Level(self.readers)),
            ("events", "Events taken in", Total(self.events)),
            ("orphan_events", "Events that named an article not stored", Total(self.orphan_events)),
            ("replaying", "1 while the log is being replayed aside", Level(self.is_replaying.into())),
            ("fits", "Models fitted in the background", Total(self.fits)),
            ("upkeep_failures", "Failures of background work", Total(self.upkeep_failures)),
        ]
    }
}
