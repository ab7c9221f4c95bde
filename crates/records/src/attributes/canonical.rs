//! One spelling for each JSON value, so that values are equal when their texts are.
//!
//! It has no white space, an object's fields are in order of name, and of namesakes only the last stays.

use std::cmp::Reverse;
use std::fmt;

use serde::de::{self, DeserializeSeed, MapAccess, SeqAccess, Visitor};
use serde::{Deserializer, Serialize};

/// Appends whatever value it is given.
pub struct Canonical<'a>(pub &'a mut Vec<u8>);

/// Where `"name":value,` stands in the text.
struct Field {
    start: usize,
    colon: usize,
    end: usize,
}

impl Canonical<'_> {
    fn write<E: de::Error>(self, scalar: impl Serialize) -> Result<(), E> {
        serde_json::to_writer(self.0, &scalar).map_err(E::custom)
    }

    /// Puts in order the fields that end the text.
    fn sort(&mut self, mut fields: Vec<Field>) {
        let name = |field: &Field| &self.0[field.start + 1..field.colon - 1];
        if fields.is_sorted_by(|a, b| name(a) < name(b)) {
            return;
        }
        let start = fields[0].start;
        fields.sort_unstable_by_key(|field| (name(field), Reverse(field.start)));
        fields.dedup_by(|a, b| name(a) == name(b));
        let unsorted = self.0.split_off(start);
        for field in fields {
            self.0.extend_from_slice(&unsorted[field.start - start..field.end - start]);
        }
    }

    fn close(self, bracket: u8) {
        self.0.pop_if(|last| *last == b',');
        self.0.push(bracket);
    }
}

impl<'de> DeserializeSeed<'de> for Canonical<'_> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<(), D::Error> {
        deserializer.deserialize_any(self)
    }
}

impl<'de> Visitor<'de> for Canonical<'_> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a JSON value")
    }

    fn visit_unit<E: de::Error>(self) -> Result<(), E> {
        self.write(())
    }

    fn visit_bool<E: de::Error>(self, value: bool) -> Result<(), E> {
        self.write(value)
    }

    fn visit_i64<E: de::Error>(self, value: i64) -> Result<(), E> {
        self.write(value)
    }

    fn visit_u64<E: de::Error>(self, value: u64) -> Result<(), E> {
        self.write(value)
    }

    fn visit_f64<E: de::Error>(self, value: f64) -> Result<(), E> {
        self.write(value)
    }

    fn visit_str<E: de::Error>(self, value: &str) -> Result<(), E> {
        self.write(value)
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<(), A::Error> {
        self.0.push(b'[');
        while items.next_element_seed(Canonical(self.0))?.is_some() {
            self.0.push(b',');
        }
        self.close(b']');
        Ok(())
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut map: A) -> Result<(), A::Error> {
        self.0.push(b'{');
        let (mut fields, mut start) = (Vec::new(), self.0.len());
        while map.next_key_seed(Canonical(self.0))?.is_some() {
            let colon = self.0.len();
            self.0.push(b':');
            map.next_value_seed(Canonical(self.0))?;
            self.0.push(b',');
            fields.push(Field { start, colon, end: self.0.len() });
            start = self.0.len();
        }
        self.sort(fields);
        self.close(b'}');
        Ok(())
    }
}
