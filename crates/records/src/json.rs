//! Looking into JSON text without making a tree of it, which can take a hundred times the text's size.

use std::fmt;

use compact_str::CompactString;
use serde::Deserializer;
use serde::de::{MapAccess, SeqAccess, Visitor};
use serde_json::value::RawValue;

/// Hands over the fields of an object, in order. Anything else has none.
pub fn each_field<'a>(json: &'a RawValue, take: impl FnMut(&str, &'a RawValue)) {
    struct Fields<F>(F);

    impl<'a, F: FnMut(&str, &'a RawValue)> Visitor<'a> for Fields<F> {
        type Value = ();

        fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
            f.write_str("an object")
        }

        fn visit_map<A: MapAccess<'a>>(mut self, mut map: A) -> Result<(), A::Error> {
            while let Some((name, value)) = map.next_entry::<CompactString, _>()? {
                self.0(&name, value);
            }
            Ok(())
        }
    }

    if json.get().starts_with('{') {
        // The syntax has been checked, so only a name with half a surrogate pair can end this early.
        let _ = json.deserialize_map(Fields(take));
    }
}

/// Hands over the items of an array, in order. Anything else has none.
pub fn each_item<'a>(json: &'a RawValue, take: impl FnMut(&'a RawValue)) {
    struct Items<F>(F);

    impl<'a, F: FnMut(&'a RawValue)> Visitor<'a> for Items<F> {
        type Value = ();

        fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
            f.write_str("an array")
        }

        fn visit_seq<A: SeqAccess<'a>>(mut self, mut items: A) -> Result<(), A::Error> {
            while let Some(item) = items.next_element()? {
                self.0(item);
            }
            Ok(())
        }
    }

    if is_array(json) {
        // The syntax has been checked.
        let _ = json.deserialize_seq(Items(take));
    }
}

/// Whether a value is an array.
pub fn is_array(json: &RawValue) -> bool {
    json.get().starts_with('[')
}

/// The brackets, braces, commas and colons that are outside strings.
pub fn punctuation(json: &[u8]) -> impl Iterator<Item = u8> {
    let (mut in_string, mut is_escaped) = (false, false);
    json.iter().copied().filter(move |byte| {
        match byte {
            _ if is_escaped => is_escaped = false,
            b'\\' => is_escaped = true,
            b'"' => in_string = !in_string,
            b'[' | b']' | b'{' | b'}' | b',' | b':' => return !in_string,
            _ => {}
        }
        false
    })
}
