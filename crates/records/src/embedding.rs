use std::fmt;
use std::ops::Deref;
use std::sync::Arc;

use serde::{Deserialize, Deserializer, Serialize, de};

/// What a text means, as a vector. Only its direction counts. A clone shares its numbers.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(transparent)]
pub struct Embedding(Arc<[f32]>);

/// Why some numbers are not an [`Embedding`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum InvalidEmbedding {
    /// There were none, or too many.
    #[error("an embedding has from 1 to {} numbers", Embedding::MAX_LENGTH)]
    Length,
    /// The one at this index is infinite, too large for 32 bits, or not a number.
    #[error("number {0} of the embedding, counting from 0, is not finite")]
    NotFinite(usize),
}

impl Embedding {
    /// The most numbers that one may have.
    pub const MAX_LENGTH: usize = 4096;

    /// The cosine with another of the same length. It is 0 if either is all zeros.
    pub fn cosine(&self, other: &Self) -> f32 {
        let dot = |a: &Self, b: &Self| {
            a.iter().zip(b.iter()).map(|(&a, &b)| f64::from(a) * f64::from(b)).sum::<f64>()
        };
        (dot(self, other) / (dot(self, self) * dot(other, other)).sqrt().max(f64::MIN_POSITIVE)) as f32
    }
}

impl TryFrom<Vec<f32>> for Embedding {
    type Error = InvalidEmbedding;

    fn try_from(numbers: Vec<f32>) -> Result<Self, InvalidEmbedding> {
        if !(1..=Self::MAX_LENGTH).contains(&numbers.len()) {
            return Err(InvalidEmbedding::Length);
        }
        match numbers.iter().position(|number| !number.is_finite()) {
            Some(index) => Err(InvalidEmbedding::NotFinite(index)),
            None => Ok(Self(numbers.into())),
        }
    }
}

impl Deref for Embedding {
    type Target = [f32];

    fn deref(&self) -> &[f32] {
        &self.0
    }
}

impl<'de> Deserialize<'de> for Embedding {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_seq(Numbers)
    }
}

struct Numbers;

impl<'de> de::Visitor<'de> for Numbers {
    type Value = Embedding;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an embedding, as an array of numbers")
    }

    fn visit_seq<A: de::SeqAccess<'de>>(self, mut items: A) -> Result<Embedding, A::Error> {
        let mut numbers = Vec::with_capacity(512);
        // One too many is enough to refuse it.
        while numbers.len() <= Embedding::MAX_LENGTH
            && let Some(number) = items.next_element::<f64>()?
        {
            numbers.push(number as f32);
        }
        numbers.try_into().map_err(de::Error::custom)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_bounded_array_of_finite_numbers_is_one() {
        let read = |json: &str| serde_json::from_str::<Embedding>(json).map_err(|error| error.to_string());
        assert_eq!(*read("[1, -0.1]").unwrap(), [1.0, -0.1]);
        assert!(read("[0, 1e39]").unwrap_err().starts_with("number 1 of the embedding"));
        for json in ["[]".into(), format!("{:?}", [0; 4097])] {
            assert!(read(&json).unwrap_err().starts_with("an embedding has from 1 to 4096"));
        }
        assert!(read("[null]").is_err() && read("\"1\"").is_err());
    }
}
