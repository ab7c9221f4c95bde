//! A computed vector as it is stored: a byte a number, and a digest by which the same text finds it again.

use newsvane_records::Embedding;

const LARGEST: f32 = 127.0;

/// Only the direction counts, so the scale is not kept.
pub fn pack(embedding: &Embedding) -> Vec<u8> {
    let largest = embedding.iter().fold(f32::MIN_POSITIVE, |largest, number| largest.max(number.abs()));
    embedding.iter().map(|number| ((number / largest * LARGEST).round() as i8).cast_unsigned()).collect()
}

pub fn unpack(bytes: &[u8]) -> Option<Embedding> {
    Vec::from_iter(bytes.iter().map(|byte| f32::from(byte.cast_signed()) / LARGEST)).try_into().ok()
}

pub fn digest(model: &str, text: &str) -> i64 {
    let mut digest = [0; 8];
    let mut hasher = blake3::Hasher::new_keyed(blake3::hash(model.as_bytes()).as_bytes());
    hasher.update(text.as_bytes()).finalize_xof().fill(&mut digest);
    i64::from_le_bytes(digest)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn packing_keeps_the_direction_and_loses_nothing_more_the_second_time() {
        let packed = pack(&vec![0.2, -0.4, 0.0, 0.05].try_into().unwrap());
        assert_eq!(packed, [64, -127, 0, 16].map(i8::cast_unsigned));
        assert_eq!(pack(&unpack(&packed).unwrap()), packed);
        assert_eq!(unpack(&[]), None);
    }
}
