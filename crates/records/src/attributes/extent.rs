use serde_json::value::RawValue;

use crate::json::{each_field, punctuation};

/// What the limits on an article's attributes count.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Extent {
    /// Those of the names, and of the values as compact JSON.
    pub bytes: usize,
    /// How deep the deepest value is nested.
    pub levels: usize,
}

impl Extent {
    /// The least that attributes sent as this text can come to, however it is spelt. It takes no memory.
    pub fn least(sent: &RawValue) -> Self {
        Self::measure(sent, |value| punctuation(value.as_bytes()).count().max(1))
    }

    pub(super) fn measure(object: &RawValue, bytes_of: fn(&str) -> usize) -> Self {
        let mut extent = Self::default();
        each_field(object, |name, value| {
            extent.bytes += name.len() + bytes_of(value.get());
            extent.levels = extent.levels.max(levels(value));
        });
        extent
    }
}

fn levels(value: &RawValue) -> usize {
    let (mut depth, mut deepest) = (0, 0);
    for mark in punctuation(value.get().as_bytes()) {
        match mark {
            b'[' | b'{' => depth += 1,
            b']' | b'}' => depth -= 1,
            _ => {}
        }
        deepest = depth.max(deepest);
    }
    deepest
}
