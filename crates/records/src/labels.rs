use std::fmt;

use compact_str::CompactString;
use serde::de::{SeqAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

/// Ends each label. UTF-8 never has this byte.
const END: u8 = 0xff;

/// A list of texts, such as tags, packed so that each takes one byte more than its length.
#[derive(Clone, Default, PartialEq, Eq)]
pub struct Labels(Vec<u8>);

impl Labels {
    /// Adds a label at the end.
    pub fn push(&mut self, label: &str) {
        self.0.extend_from_slice(label.as_bytes());
        self.0.push(END);
    }

    /// The labels, in order.
    pub fn iter(&self) -> impl DoubleEndedIterator<Item = &str> {
        let ended = self.0.split_inclusive(|&byte| byte == END);
        ended.map(|label| str::from_utf8(&label[..label.len() - 1]).expect("only text is added"))
    }

    /// The first label.
    pub fn first(&self) -> Option<&str> {
        self.iter().next()
    }

    /// The last label.
    pub fn last(&self) -> Option<&str> {
        self.iter().next_back()
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// The memory that they take.
    pub fn bytes(&self) -> usize {
        self.0.len()
    }
}

impl<T: AsRef<str>> FromIterator<T> for Labels {
    fn from_iter<I: IntoIterator<Item = T>>(texts: I) -> Self {
        let mut labels = Self::default();
        texts.into_iter().for_each(|text| labels.push(text.as_ref()));
        labels.0.shrink_to_fit();
        labels
    }
}

impl<T: AsRef<str>, const N: usize> From<[T; N]> for Labels {
    fn from(texts: [T; N]) -> Self {
        Self::from_iter(texts)
    }
}

impl fmt::Debug for Labels {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.iter()).finish()
    }
}

impl Serialize for Labels {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.iter())
    }
}

impl<'de> Deserialize<'de> for Labels {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_seq(Self::default())
    }
}

impl<'de> Visitor<'de> for Labels {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a list of strings")
    }

    fn visit_seq<A: SeqAccess<'de>>(mut self, mut texts: A) -> Result<Self, A::Error> {
        while let Some(text) = texts.next_element::<CompactString>()? {
            self.push(&text);
        }
        self.0.shrink_to_fit();
        Ok(self)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn empty_and_repeated_labels_keep_their_places() {
        for json in ["[]", r#"[""]"#, r#"["","ÿ\u0000","船","船",""]"#] {
            let labels: Labels = serde_json::from_str(json).unwrap();
            assert_eq!(serde_json::to_string(&labels).unwrap(), json);
        }
    }
}
