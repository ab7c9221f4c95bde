//! Numbers and times as the console writes them, which is the same in both languages.

use newsvane_records::Timestamp;

pub trait Count {
    /// With its thousands set apart.
    fn grouped(&self) -> String;
}

impl<T: Copy + TryInto<u64>> Count for T {
    fn grouped(&self) -> String {
        let mut digits = (*self).try_into().unwrap_or_default().to_string();
        for place in (1..digits.len()).rev().skip(2).step_by(3) {
            digits.insert(place, ',');
        }
        digits
    }
}

pub trait Share {
    fn percent(&self) -> String;
}

impl Share for f64 {
    fn percent(&self) -> String {
        if *self > 0.0 && *self < 0.0005 { "<0.1%".into() } else { format!("{:.1}%", self * 100.0) }
    }
}

impl Share for Option<f64> {
    fn percent(&self) -> String {
        self.as_ref().map_or_else(|| "–".into(), Share::percent)
    }
}

pub trait Moment {
    /// In UTC, by a `strftime` pattern.
    fn written(&self, pattern: &str) -> String;

    fn minute(&self) -> String {
        self.written("%Y-%m-%d %H:%M")
    }
}

impl Moment for Timestamp {
    fn written(&self, pattern: &str) -> String {
        jiff::Timestamp::from(*self).strftime(pattern).to_string()
    }
}

impl Moment for Option<Timestamp> {
    fn written(&self, pattern: &str) -> String {
        self.map_or_else(|| "–".into(), |time| time.written(pattern))
    }
}

/// With a plus or a true minus sign.
pub fn signed(value: f64) -> String {
    format!("{value:+.2}").replace('-', "−")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn thousands_are_grouped() {
        assert_eq!(
            [0, 999, 1000, 1_234_567].map(|count| count.grouped()),
            ["0", "999", "1,000", "1,234,567"]
        );
    }

    #[test]
    fn a_small_share_is_not_shown_as_none() {
        assert_eq!([0.0, 0.0001, 0.126].map(|share| share.percent()), ["0.0%", "<0.1%", "12.6%"]);
    }
}
