use newsvane_records::Id;
use serde::{Deserialize, Serialize};

/// These bits are the fingerprint's own, so that a search among many readers need hash only a few.
const KEPT_BITS: u64 = 0xff;

/// All that stays of an erased reader: enough to recognise their id when it is presented, and not to recover it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Tombstone(pub u64);

impl Tombstone {
    /// The one that this reader has, or would get.
    pub fn of(reader: &Id) -> Self {
        Self::of_fingerprint(reader.fingerprint())
    }

    /// Whether it is that of the reader with this [fingerprint](Id::fingerprint).
    #[inline]
    pub fn marks(self, fingerprint: u64) -> bool {
        (self.0 ^ fingerprint) & KEPT_BITS == 0 && self == Self::of_fingerprint(fingerprint)
    }

    fn of_fingerprint(fingerprint: u64) -> Self {
        let hash = blake3::derive_key("newsvane erased readers", &fingerprint.to_le_bytes());
        Self(u64::from_le_bytes(std::array::from_fn(|k| hash[k])) & !KEPT_BITS | fingerprint & KEPT_BITS)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_tombstone_marks_its_reader_and_no_other() {
        let marked =
            (0..5000).filter(|&number| Tombstone::of(&7.into()).marks(Id::from(number).fingerprint()));
        assert_eq!(Vec::from_iter(marked), [7]);
    }
}
