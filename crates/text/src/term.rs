use serde::{Deserialize, Serialize};
use siphasher::sip::SipHasher13;

/// A word's stem, as a hash: every process gives a stem the same term without sharing a table.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Term(u32);

impl Term {
    /// The term for a stem, or for any other label that is compared as it is.
    pub fn of(stem: &str) -> Self {
        Self(SipHasher13::new().hash(stem.as_bytes()) as u32)
    }

    /// The hash itself, whose bits are evenly spread.
    #[inline]
    pub fn bits(self) -> u32 {
        self.0
    }

    /// The term for a label that has been hashed already.
    pub fn from_bits(bits: u32) -> Self {
        Self(bits)
    }
}
