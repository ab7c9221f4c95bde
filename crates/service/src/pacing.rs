//! Long work that is done in short transactions.

use std::thread;
use std::time::{Duration, Instant};

/// Another process that waits for SQLite's lock tries it every millisecond, so a shorter pause could be missed.
const SHORTEST_PAUSE: Duration = Duration::from_millis(3);
const LONGEST_PAUSE: Duration = Duration::from_millis(50);

/// Does one write of many, and then leaves the store to other writers for half as long as that took.
pub(crate) fn giving_way<T>(write: impl FnOnce() -> T) -> T {
    let began = Instant::now();
    let outcome = write();
    thread::sleep((began.elapsed() / 2).clamp(SHORTEST_PAUSE, LONGEST_PAUSE));
    outcome
}
