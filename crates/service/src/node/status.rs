use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use super::Node;
use crate::Monitor;

/// How the service is doing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Status {
    /// Articles that can be recommended.
    pub live_articles: u64,
    /// Articles in memory.
    pub articles: u64,
    /// Readers in memory.
    pub readers: u64,
    /// Readers who were not whole in memory, and were loaded from the store.
    pub readers_loaded: u64,
    /// Events that the engine has taken in.
    pub events: u64,
    /// Those of them whose article was not stored at the time.
    pub orphan_events: u64,
    /// Whether a replay is called for or under way.
    pub is_replaying: bool,
    /// Models fitted in the background.
    pub fits: u64,
    /// Models that another node published and this one took up.
    pub adoptions: u64,
    /// Whether this is the node that fits the models.
    pub is_fitting_node: bool,
    /// The age of the latest moment up to which the engines are known to have every write.
    pub lag: Duration,
    /// Whether the database is away, or this node is far behind it or has stopped following it.
    pub is_degraded: bool,
    /// Failures of background work.
    pub upkeep_failures: u64,
    /// Articles that could not be read or analysed, up to a hundred.
    pub faulty_articles: u64,
    /// Articles that awaited a vector when they were last counted.
    pub embedding_backlog: u64,
    /// Articles' texts that this node has embedded.
    pub embedded_texts: u64,
}

/// The value of one figure.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Measurement {
    /// It goes up and down.
    Level(u64),
    /// A length of time.
    Time(Duration),
    /// It only goes up, except at a restart.
    Total(u64),
}

/// What the background work counts.
#[derive(Default)]
pub(super) struct Counters {
    pub fits: AtomicU64,
    pub adoptions: AtomicU64,
    pub failures: AtomicU64,
    pub embedding_backlog: AtomicU64,
    pub embedded_texts: AtomicU64,
}

impl Node {
    pub(crate) fn count_upkeep_failure(&self) {
        self.counters.failures.fetch_add(1, Relaxed);
    }

    pub(crate) fn count_embedded_texts(&self, count: usize) {
        self.counters.embedded_texts.fetch_add(count as u64, Relaxed);
    }

    pub(crate) fn set_embedding_backlog(&self, count: u64) {
        self.counters.embedding_backlog.store(count, Relaxed);
    }

    /// The main engine's figures. It does no I/O and never waits for the engine.
    pub fn status(&self, _: &Monitor) -> Status {
        let memory = self.main().memory();
        let (facts, size) = (memory.facts(), memory.engine.size());
        Status {
            live_articles: size.live_articles as u64,
            articles: size.articles as u64,
            readers_loaded: size.readers_loaded,
            readers: size.readers as u64,
            events: facts.events,
            orphan_events: facts.orphan_events,
            is_replaying: memory.needs_replay(),
            fits: self.counters.fits.load(Relaxed),
            adoptions: self.counters.adoptions.load(Relaxed),
            is_fitting_node: self.main().modelling.leads(),
            lag: self.freshness.lag(),
            is_degraded: self.is_degraded(),
            upkeep_failures: self.counters.failures.load(Relaxed),
            faulty_articles: self.store.faults().all().len() as u64,
            embedding_backlog: self.counters.embedding_backlog.load(Relaxed),
            embedded_texts: self.counters.embedded_texts.load(Relaxed),
        }
    }
}

impl Status {
    /// Each figure with its name and meaning.
    pub fn measurements(&self) -> [(&'static str, &'static str, Measurement); 16] {
        use Measurement::{Level, Time, Total};
        [
            ("live_articles", "Articles that can be recommended", Level(self.live_articles)),
            ("articles_in_memory", "Articles in memory", Level(self.articles)),
            ("readers_in_memory", "Readers in memory", Level(self.readers)),
            ("readers_loaded", "Readers loaded from the store", Total(self.readers_loaded)),
            ("events", "Events taken in", Total(self.events)),
            ("orphan_events", "Events that named an article not stored", Total(self.orphan_events)),
            ("replaying", "1 while the log is being replayed aside", Level(self.is_replaying.into())),
            ("fits", "Models fitted in the background", Total(self.fits)),
            ("adoptions", "Models taken up from the node that fits them", Total(self.adoptions)),
            ("fitting_node", "1 on the node that fits the models", Level(self.is_fitting_node.into())),
            ("lag_seconds", "Time since this node last had every write", Time(self.lag)),
            ("degraded", "1 while lists may lack acknowledged writes", Level(self.is_degraded.into())),
            ("upkeep_failures", "Failures of background work", Total(self.upkeep_failures)),
            ("faulty_articles", "Articles that could not be read or analysed", Level(self.faulty_articles)),
            ("embedding_backlog", "Articles that await a vector", Level(self.embedding_backlog)),
            ("embedded_texts", "Articles' texts that this node has embedded", Total(self.embedded_texts)),
        ]
    }
}
