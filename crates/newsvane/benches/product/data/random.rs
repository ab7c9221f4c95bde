//! Seeded chance.

use rand::{RngExt, SeedableRng};

pub type Random = rand_xoshiro::Xoshiro256PlusPlus;

/// Each thing has a generator of its own, so that any of them can be made alone and on any thread.
#[derive(Clone, Copy)]
pub enum Stream {
    Word,
    Story,
    Article,
    Taste,
    Regular,
    Period,
    Request,
}

impl Stream {
    pub fn of(self, number: u64) -> Random {
        Random::seed_from_u64(number << 3 | self as u64)
    }
}

/// A rank below `count`, about as likely as the inverse of the rank after it.
pub fn zipf(random: &mut Random, count: u64) -> u64 {
    flattened_zipf(random, count, 1.0)
}

/// The same, but the first `head` ranks are about equally likely.
pub fn flattened_zipf(random: &mut Random, count: u64, head: f32) -> u64 {
    ((head * ((count as f32 + head) / head).powf(random.random()) - head) as u64).min(count - 1)
}
