use serde::Serialize;
use utoipa::ToSchema;

/// The normal quantile for 95% intervals.
const Z: f64 = 1.959_964;

/// What one reader was shown, and how much of it they read.
#[derive(Clone, Copy, Debug, Default)]
pub struct ReaderClicks {
    pub shown: u64,
    pub read: u64,
}

/// A click-through rate with its 95% interval.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, ToSchema)]
pub struct Rate {
    /// The readers who were shown something.
    pub readers: usize,
    /// The items shown.
    pub shown: u64,
    /// Those of them that were read.
    pub read: u64,
    /// `read / shown`, or 0 if nothing was shown.
    pub rate: f64,
    /// The interval's lower end.
    pub low: f64,
    /// The interval's upper end.
    pub high: f64,
}

/// The amount by which one rate exceeds another, with its 95% interval.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, ToSchema)]
pub struct Lift {
    /// This arm's rate less the control's.
    pub difference: f64,
    /// The interval's lower end.
    pub low: f64,
    /// The interval's upper end.
    pub high: f64,
}

impl Rate {
    /// Wilson's interval on the effective sample size, since one reader's clicks are not independent.
    pub(super) fn of(readers: &[ReaderClicks]) -> Self {
        let shown: u64 = readers.iter().map(|clicks| clicks.shown).sum();
        let read: u64 = readers.iter().map(|clicks| clicks.read).sum();
        let unknown = Self { readers: readers.len(), shown, read, rate: 0.0, low: 0.0, high: 1.0 };
        if shown == 0 {
            return unknown;
        }
        let (rate, count) = (read as f64 / shown as f64, readers.len() as f64);
        let size = if readers.len() == 1 || read == 0 || read == shown {
            // Nothing shows how readers differ, so each counts as one observation.
            count
        } else {
            let squares =
                readers.iter().map(|clicks| (clicks.read as f64 - rate * clicks.shown as f64).powi(2));
            let variance = squares.sum::<f64>() * count / (count - 1.0) / (shown as f64).powi(2);
            (rate * (1.0 - rate) / variance).min(shown as f64)
        };
        let pull = Z * Z / size;
        let centre = (rate + pull / 2.0) / (1.0 + pull);
        let reach = (pull * rate * (1.0 - rate) + pull * pull / 4.0).sqrt() / (1.0 + pull);
        Self {
            rate,
            low: (centre - reach).clamp(0.0, rate),
            high: (centre + reach).clamp(rate, 1.0),
            ..unknown
        }
    }

    /// Newcombe's interval for a difference, from the two Wilson intervals.
    pub(super) fn lift_over(&self, control: &Self) -> Lift {
        let difference = self.rate - control.rate;
        Lift {
            difference,
            low: difference - (self.rate - self.low).hypot(control.high - control.rate),
            high: difference + (self.high - self.rate).hypot(control.rate - control.low),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Readers who are each shown `each` items, of whom the first `keen` read them all.
    fn rate(readers: u64, each: u64, keen: u64) -> Rate {
        Rate::of(&Vec::from_iter(
            (0..readers).map(|k| ReaderClicks { shown: each, read: each * u64::from(k < keen) }),
        ))
    }

    #[test]
    fn independent_clicks_give_the_textbook_interval() {
        let Rate { rate, low, high, .. } = rate(1000, 1, 100);
        assert_eq!(rate, 0.1);
        assert!((low - 0.0829).abs() < 1e-4 && (high - 0.1202).abs() < 1e-4, "{low} {high}");
    }

    #[test]
    fn repeating_each_reader_adds_no_certainty() {
        assert!((rate(100, 50, 10).low - rate(100, 1, 10).low).abs() < 1e-9);
    }

    #[test]
    fn only_a_clear_difference_excludes_zero() {
        assert!(rate(1000, 1, 200).lift_over(&rate(1000, 1, 100)).low > 0.0);
        assert!(rate(10, 1, 2).lift_over(&rate(10, 1, 1)).low < 0.0);
        assert_eq!((rate(0, 0, 0).low, rate(0, 0, 0).high), (0.0, 1.0));
    }
}
