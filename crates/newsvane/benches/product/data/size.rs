//! How much there is of everything.

use std::ops::Range;

pub const EVENTS_A_READER: u64 = 20;

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Size {
    /// Takes seconds, and is only for checking the benchmark
    Tiny,
    /// 100,000 articles with about 10,000 live, 100,000 readers and 2 million events
    Usual,
    /// Ten times each of those
    Large,
}

impl Size {
    pub fn articles(self) -> u64 {
        match self {
            Self::Tiny => 3_000,
            Self::Usual => 100_000,
            Self::Large => 1_000_000,
        }
    }

    /// The numbers of the articles of the last 30 days.
    pub fn live_articles(self) -> Range<u64> {
        self.articles() / 10 * 9..self.articles()
    }

    pub fn readers(self) -> u64 {
        if self == Self::Tiny { 1_000 } else { self.articles() }
    }

    /// Leaves out the heavy reader's.
    pub fn events(self) -> u64 {
        self.readers() * EVENTS_A_READER
    }

    pub fn heavy_events(self) -> u64 {
        self.scaled(50_000)
    }

    pub fn most_runs(self) -> u64 {
        self.scaled(500)
    }

    /// For an amount that is the same at both real sizes.
    pub fn scaled(self, amount: u64) -> u64 {
        if self == Self::Tiny { amount.div_ceil(50) } else { amount }
    }
}
