use std::borrow::Borrow;
use std::fmt;
use std::ops::Deref;
use std::str::FromStr;

use compact_str::{CompactString, ToCompactString};
use serde::{Deserialize, Deserializer, Serialize, de};

/// The opaque name of an article, a reader or a list.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
#[serde(transparent)]
pub struct Id(CompactString);

/// Why some text is not an [`Id`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum InvalidId {
    /// There was no text.
    #[error("an id cannot be empty")]
    Empty,
    /// The text had this many bytes.
    #[error("an id is at most {max} bytes, and this one has {0}", max = Id::MAX_BYTES)]
    TooLong(usize),
}

impl Id {
    /// The longest id, in bytes of UTF-8.
    pub const MAX_BYTES: usize = 2048;

    /// The id as text.
    pub fn as_str(&self) -> &str {
        &self.0
    }

    /// A hash of the id that is the same in every process, for naming it where its text must not be kept.
    pub fn fingerprint(&self) -> u64 {
        siphasher::sip::SipHasher13::new().hash(self.0.as_bytes())
    }
}

impl FromStr for Id {
    type Err = InvalidId;

    fn from_str(text: &str) -> Result<Self, InvalidId> {
        match text.len() {
            0 => Err(InvalidId::Empty),
            1..=Self::MAX_BYTES => Ok(Self(text.into())),
            bytes => Err(InvalidId::TooLong(bytes)),
        }
    }
}

impl From<u64> for Id {
    fn from(number: u64) -> Self {
        Self(number.to_compact_string())
    }
}

impl Deref for Id {
    type Target = str;

    fn deref(&self) -> &str {
        &self.0
    }
}

impl Borrow<str> for Id {
    fn borrow(&self) -> &str {
        &self.0
    }
}

impl fmt::Display for Id {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl<'de> Deserialize<'de> for Id {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        if deserializer.is_human_readable() {
            deserializer.deserialize_any(TextOrInteger)
        } else {
            deserializer.deserialize_str(TextOrInteger)
        }
    }
}

struct TextOrInteger;

impl de::Visitor<'_> for TextOrInteger {
    type Value = Id;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an id, as text or an integer")
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<Id, E> {
        text.parse().map_err(E::custom)
    }

    fn visit_u64<E: de::Error>(self, number: u64) -> Result<Id, E> {
        Ok(number.into())
    }

    fn visit_i64<E: de::Error>(self, number: i64) -> Result<Id, E> {
        Ok(Id(number.to_compact_string()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_json_integer_means_its_digits() {
        assert_eq!(serde_json::from_str::<Id>("5034018").unwrap().as_str(), "5034018");
        assert_eq!(serde_json::from_str::<Id>("\"007\"").unwrap().as_str(), "007");
        assert!(serde_json::from_str::<Id>("1.0e8").is_err());
    }

    #[test]
    fn length_is_limited_in_bytes() {
        assert_eq!("".parse::<Id>(), Err(InvalidId::Empty));
        assert!("a".repeat(2048).parse::<Id>().is_ok());
        assert_eq!("马".repeat(683).parse::<Id>(), Err(InvalidId::TooLong(2049)));
    }
}
