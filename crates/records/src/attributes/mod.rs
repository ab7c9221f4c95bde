//! A publisher's own fields, held as text.

mod canonical;
mod extent;

use std::fmt;
use std::hash::Hasher;
use std::sync::{Arc, OnceLock};

use serde::de::{self, MapAccess, Visitor};
use serde::ser::SerializeMap;
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use serde_json::Value;
use serde_json::value::RawValue;
use siphasher::sip::SipHasher13;

use self::canonical::Canonical;
pub use self::extent::Extent;
use crate::json::{each_field, each_item, is_array};

/// A JSON object that takes about as much memory as its text, whatever its shape. Clones share that.
///
/// An attribute's *values* are its items if it is a list, and otherwise itself.
#[derive(Clone, Debug, Default)]
pub struct Attributes(Option<Arc<Object>>);

#[derive(Debug)]
struct Object {
    /// Canonical, and with at least one field.
    json: Box<RawValue>,
    fingerprints: OnceLock<Box<[u64]>>,
}

/// The values of one attribute.
#[derive(Clone, Copy)]
pub struct Values<'a> {
    name: &'a str,
    json: &'a RawValue,
}

impl Attributes {
    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.0.is_none()
    }

    /// An attribute's JSON.
    pub fn get(&self, wanted: &str) -> Option<&RawValue> {
        let mut found = None;
        each_field(&self.0.as_ref()?.json, |name, value| found = found.or((name == wanted).then_some(value)));
        found
    }

    /// Hands over each attribute's name and values.
    pub fn each(&self, mut take: impl FnMut(&str, Values<'_>)) {
        if let Some(object) = &self.0 {
            each_field(&object.json, |name, json| take(name, Values { name, json }));
        }
    }

    /// Adds or replaces an attribute.
    ///
    /// # Panics
    ///
    /// If the value is nested deeper than a JSON parser goes.
    pub fn insert(&mut self, name: &str, value: impl Into<Value>) {
        self.rewrite(name, Some(value.into()));
    }

    /// Takes an attribute away.
    pub fn remove(&mut self, name: &str) {
        if self.get(name).is_some() {
            self.rewrite(name, None);
        }
    }

    /// A hash of each distinct value with its attribute's name, in order.
    pub fn fingerprints(&self) -> &[u64] {
        let Some(object) = &self.0 else { return &[] };
        object.fingerprints.get_or_init(|| {
            let mut all = Vec::new();
            self.each(|_, values| values.each(|_, fingerprint| all.push(fingerprint)));
            all.sort_unstable();
            all.dedup();
            all.into()
        })
    }

    /// What limits count.
    pub fn extent(&self) -> Extent {
        self.0.as_ref().map(|object| Extent::measure(&object.json, str::len)).unwrap_or_default()
    }

    /// About how much memory they take, with their fingerprints.
    pub fn bytes(&self) -> usize {
        self.text().len() + size_of_val(self.fingerprints())
    }

    fn text(&self) -> &str {
        self.0.as_ref().map_or("", |object| object.json.get())
    }

    fn rewrite(&mut self, changed: &str, value: Option<Value>) {
        let mut fields = String::from_iter(value.map(|value| format!("{}:{value},", Value::from(changed))));
        self.each(|name, values| {
            if name != changed {
                fields.extend([&Value::from(name).to_string(), ":", values.json.get(), ","]);
            }
        });
        let object = format!("{{{}}}", fields.trim_end_matches(','));
        *self = serde_json::from_str(&object).expect("each field is valid JSON");
    }
}

impl<'a> Values<'a> {
    /// Hands over each value's JSON, with what stands for it among [`Attributes::fingerprints`].
    pub fn each(self, mut take: impl FnMut(&'a RawValue, u64)) {
        let mut named = SipHasher13::new();
        named.write(self.name.as_bytes());
        // No text has this byte.
        named.write_u8(0xff);
        let mut hand_over = |value: &'a RawValue| {
            let mut hasher = named;
            hasher.write(value.get().as_bytes());
            take(value, hasher.finish());
        };
        if is_array(self.json) { each_item(self.json, hand_over) } else { hand_over(self.json) }
    }
}

impl<V: Into<Value>, const N: usize> From<[(&str, V); N]> for Attributes {
    fn from(fields: [(&str, V); N]) -> Self {
        let mut attributes = Self::default();
        fields.into_iter().for_each(|(name, value)| attributes.insert(name, value));
        attributes
    }
}

impl PartialEq for Attributes {
    fn eq(&self, other: &Self) -> bool {
        self.text() == other.text()
    }
}

impl Serialize for Attributes {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match &self.0 {
            Some(object) => object.json.serialize(serializer),
            None => serializer.serialize_map(Some(0))?.end(),
        }
    }
}

impl<'de> Deserialize<'de> for Attributes {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(AnObject)
    }
}

struct AnObject;

impl<'de> Visitor<'de> for AnObject {
    type Value = Attributes;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an object")
    }

    fn visit_map<A: MapAccess<'de>>(self, map: A) -> Result<Attributes, A::Error> {
        let mut text = Vec::new();
        Canonical(&mut text).visit_map(map)?;
        if text == b"{}" {
            return Ok(Attributes(None));
        }
        let text = String::from_utf8(text).map_err(de::Error::custom)?;
        let json = RawValue::from_string(text).map_err(de::Error::custom)?;
        Ok(Attributes(Some(Arc::new(Object { json, fingerprints: OnceLock::new() }))))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parsed(json: &str) -> Attributes {
        serde_json::from_str(json).expect("these are attributes")
    }

    #[test]
    fn the_text_is_what_a_tree_would_be_written_as() {
        for json in [
            r#"{ "b": 1, "a": {"z": [1e3, -0.0, -7, {"y": null, "x": true}], "": ","}, "b": "\u0041\/\n" }"#,
            r#"{"a b": [], "a": {}, "a!": [[], [{}]], "船": 18446744073709551616}"#,
        ] {
            let tree: Value = serde_json::from_str(json).unwrap();
            assert_eq!(parsed(json).text(), tree.to_string());
        }
    }

    #[test]
    fn a_value_has_one_fingerprint_alone_or_in_a_list_and_another_under_another_name() {
        let held = parsed(r#"{"a": [1, "1", 1, {"x": 1, "y": 2}], "b": []}"#);
        let has = |json| held.fingerprints().contains(&parsed(json).fingerprints()[0]);
        assert_eq!(held.fingerprints().len(), 3);
        assert_eq!([r#"{"a": 1}"#, r#"{"a": {"y": 2, "x": 1}}"#].map(has), [true; 2]);
        assert_eq!([r#"{"b": 1}"#, r#"{"a": 1.0}"#, r#"{"a": [[1]]}"#].map(has), [false; 3]);
    }

    /// The parser keeps this name for itself, and could not read the article again.
    #[test]
    fn a_reserved_name_is_refused_even_if_only_sorting_puts_it_first() {
        let json = r#"{"a": {"z": 1, "$serde_json::private::RawValue": "x"}}"#;
        assert!(serde_json::from_str::<Attributes>(json).is_err());
    }

    #[test]
    fn an_edit_leaves_the_other_attributes() {
        let mut attributes = parsed(r#"{"\"": ",", "m": 1}"#);
        attributes.insert("a", vec!["x"]);
        attributes.remove("m");
        assert_eq!(attributes, parsed(r#"{"a": ["x"], "\"": ","}"#));
        ["a", "\""].into_iter().for_each(|name| attributes.remove(name));
        assert!(attributes.is_empty());
    }

    #[test]
    fn white_space_and_escapes_do_not_count_toward_the_extent() {
        let json = r#"{"\u0061":   [ [ "\u005b[[" ] , 2 ], "bc": 3}"#;
        assert_eq!(parsed(json).extent(), Extent { bytes: 15, levels: 2 });
        assert_eq!(Extent::least(serde_json::from_str(json).unwrap()), Extent { bytes: 9, levels: 2 });
    }
}
