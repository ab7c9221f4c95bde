use std::fmt;
use std::ops::RangeInclusive;
use std::str::FromStr;

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

/// An instant, to the millisecond, in the years 1 to 9999.
///
/// It reads RFC 3339, Unix seconds and Unix milliseconds, and writes RFC 3339 in UTC.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Timestamp(i64);

/// Text or a number that is not a [`Timestamp`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error(
    "{0:?} is not a time: use RFC 3339, such as 2027-01-02T08:00:00+08:00, or Unix seconds or milliseconds"
)]
pub struct InvalidTime(String);

const RANGE_MILLIS: RangeInclusive<i64> = -62_135_596_800_000..=253_402_207_200_000;

/// As seconds this is the year 5138, and as milliseconds 1973, so larger numbers are milliseconds.
const LEAST_MILLIS: f64 = 1e11;

impl Timestamp {
    /// The earliest instant.
    pub const MIN: Self = Self(*RANGE_MILLIS.start());
    /// The latest instant.
    pub const MAX: Self = Self(*RANGE_MILLIS.end());

    /// The time of day. A jump of the system's clock is believed only once it has lasted five minutes.
    pub fn now() -> Self {
        crate::clock::now()
    }

    /// From Unix milliseconds, clamped to the range.
    pub fn from_millis(millis: i64) -> Self {
        Self(millis.clamp(Self::MIN.0, Self::MAX.0))
    }

    /// From Unix seconds, clamped to the range.
    pub fn from_seconds(seconds: i64) -> Self {
        Self::from_millis(seconds.saturating_mul(1000))
    }

    /// From a number that may be Unix seconds or milliseconds.
    fn from_unix(number: f64) -> Result<Self, InvalidTime> {
        let millis = if number.abs() < LEAST_MILLIS { number * 1000.0 } else { number }.round();
        if millis.is_finite() && RANGE_MILLIS.contains(&(millis as i64)) {
            Ok(Self(millis as i64))
        } else {
            Err(InvalidTime(number.to_string()))
        }
    }

    /// Unix milliseconds.
    pub fn millis(self) -> i64 {
        self.0
    }

    /// The seconds from `earlier` to this instant; negative if `earlier` is in fact later.
    pub fn seconds_since(self, earlier: Self) -> f64 {
        (self.0 - earlier.0) as f64 * 0.001
    }

    /// This instant moved by `seconds`, which may be negative.
    pub fn plus_seconds(self, seconds: f64) -> Self {
        Self::from_millis(self.0.saturating_add((seconds * 1000.0) as i64))
    }
}

impl From<jiff::Timestamp> for Timestamp {
    fn from(time: jiff::Timestamp) -> Self {
        Self::from_millis(time.as_millisecond())
    }
}

impl From<Timestamp> for jiff::Timestamp {
    fn from(time: Timestamp) -> Self {
        Self::from_millisecond(time.0).expect("a Timestamp's range is within jiff's")
    }
}

impl FromStr for Timestamp {
    type Err = InvalidTime;

    fn from_str(text: &str) -> Result<Self, InvalidTime> {
        let parsed = match text.parse::<f64>() {
            Ok(number) => Self::from_unix(number).ok(),
            Err(_) => text.parse::<jiff::Timestamp>().ok().map(Self::from),
        };
        parsed.ok_or_else(|| InvalidTime(text.chars().take(64).collect()))
    }
}

impl fmt::Display for Timestamp {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        jiff::Timestamp::from(*self).fmt(f)
    }
}

impl Serialize for Timestamp {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        if serializer.is_human_readable() {
            serializer.collect_str(self)
        } else {
            serializer.serialize_i64(self.0)
        }
    }
}

impl<'de> Deserialize<'de> for Timestamp {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        if deserializer.is_human_readable() {
            deserializer.deserialize_any(TextOrNumber)
        } else {
            i64::deserialize(deserializer).map(Self::from_millis)
        }
    }
}

struct TextOrNumber;

impl de::Visitor<'_> for TextOrNumber {
    type Value = Timestamp;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a time, as RFC 3339 or as Unix seconds or milliseconds")
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<Timestamp, E> {
        text.parse().map_err(E::custom)
    }

    fn visit_f64<E: de::Error>(self, number: f64) -> Result<Timestamp, E> {
        Timestamp::from_unix(number).map_err(E::custom)
    }

    fn visit_i64<E: de::Error>(self, number: i64) -> Result<Timestamp, E> {
        self.visit_f64(number as f64)
    }

    fn visit_u64<E: de::Error>(self, number: u64) -> Result<Timestamp, E> {
        self.visit_f64(number as f64)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_spelling_of_an_instant_is_the_same_instant() {
        for json in
            ["1798848000", "1798848000000", "1798848000.0", "\"1798848000\"", "\"2027-01-02T08:00:00+08:00\""]
        {
            let time: Timestamp = serde_json::from_str(json).unwrap();
            assert_eq!(time.to_string(), "2027-01-02T00:00:00Z", "{json}");
        }
    }

    #[test]
    fn fractions_are_kept_to_the_millisecond() {
        assert_eq!("1798848000.25".parse::<Timestamp>().unwrap().to_string(), "2027-01-02T00:00:00.25Z");
    }

    #[test]
    fn nonsense_is_refused() {
        for text in ["", "yesterday", "NaN", "inf", "1e300", "2027-01-02T08:00:00"] {
            assert!(text.parse::<Timestamp>().is_err(), "{text}");
        }
    }

    #[test]
    fn the_ends_of_the_range_can_be_printed() {
        assert_eq!(Timestamp::MIN.to_string(), "0001-01-01T00:00:00Z");
        assert!(Timestamp::from_millis(i64::MAX).to_string().starts_with("9999-"));
    }
}
