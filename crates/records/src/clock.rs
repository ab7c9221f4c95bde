//! The time of day, steadied.
//!
//! A system's clock can jump and come back. What was stamped meanwhile would be wrong for good, and retention and
//! expiry would act on it. So the system's clock is checked against one that only counts up.

use std::sync::{LazyLock, Mutex, PoisonError};

use boot_time::Instant;

use crate::Timestamp;

/// A step up to this size is an ordinary correction.
const TOLERANCE_MILLIS: i64 = 30_000;
/// A larger one is believed once it has lasted this long.
const PROBATION_MILLIS: i64 = 300_000;
/// The start of 2025. A board with no battery starts before that, and any other time is better than its own.
const EARLIEST_PLAUSIBLE_MILLIS: i64 = 1_735_689_600_000;

pub(crate) fn now() -> Timestamp {
    // Unlike the standard one, this counts on while the machine sleeps, so that waking is no jump.
    static START: LazyLock<Instant> = LazyLock::new(Instant::now);
    static CLOCK: Mutex<SteadyClock> = Mutex::new(SteadyClock { start: 0, doubt: None });
    let mut clock = CLOCK.lock().unwrap_or_else(PoisonError::into_inner);
    let (system, elapsed) = (jiff::Timestamp::now().as_millisecond(), START.elapsed().as_millis() as i64);
    Timestamp::from_millis(clock.read(system, elapsed))
}

/// All in milliseconds.
struct SteadyClock {
    /// The time at which none had elapsed.
    start: i64,
    doubt: Option<Doubt>,
}

/// Another start, which the system's clock has implied ever since so much had elapsed.
#[derive(Clone, Copy)]
struct Doubt {
    start: i64,
    since: i64,
}

impl SteadyClock {
    fn read(&mut self, system: i64, elapsed: i64) -> i64 {
        let start = system - elapsed;
        let agrees_with = |other: i64| (start - other).abs() <= TOLERANCE_MILLIS;
        let doubt =
            self.doubt.filter(|doubt| agrees_with(doubt.start)).unwrap_or(Doubt { start, since: elapsed });
        let has_lasted = elapsed - doubt.since >= PROBATION_MILLIS;
        if agrees_with(self.start) || has_lasted || self.start < EARLIEST_PLAUSIBLE_MILLIS {
            *self = Self { start, doubt: None };
        } else {
            self.doubt = Some(doubt);
        }
        self.start + elapsed
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const TODAY: i64 = 1_800_000_000_000;
    const YEAR: i64 = 31_536_000_000;

    /// How far each reading is from the truth, given the seconds elapsed and how far the system's clock is.
    fn errors<const N: usize>(readings: [(i64, i64); N]) -> [i64; N] {
        let mut clock = SteadyClock { start: 0, doubt: None };
        readings.map(|(seconds, error)| {
            let truth = TODAY + 1000 * seconds;
            clock.read(truth + error, 1000 * seconds) - truth
        })
    }

    #[test]
    fn a_jump_that_comes_back_is_never_seen() {
        assert_eq!(errors([(0, 0), (1, YEAR), (200, YEAR), (201, -YEAR), (400, -YEAR), (401, 0)]), [0; 6]);
    }

    #[test]
    fn a_small_step_or_a_lasting_jump_is_followed() {
        assert_eq!(errors([(0, 0), (1, 900), (2, YEAR), (302, YEAR)]), [0, 900, 900, YEAR]);
    }

    #[test]
    fn a_clock_that_was_never_set_is_corrected_at_once() {
        assert_eq!(errors([(0, -TODAY), (1, 0)]), [-TODAY, 0]);
    }
}
