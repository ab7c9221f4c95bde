//! SentencePiece's normalisation, which comes with a model as a table of replacements.

use base64::prelude::{BASE64_STANDARD, Engine};
use unicode_segmentation::UnicodeSegmentation;

/// A grapheme of this many bytes or more is looked up by character, as the `tokenizers` library does.
const LONG_GRAPHEME: usize = 6;

/// A damaged table gives wrong replacements or none, but never a panic.
pub struct CharacterMap {
    /// A double-array trie of what is replaced, in the layout of the darts-clone library.
    trie: Vec<Unit>,
    /// Each ends with a zero.
    replacements: String,
}

#[derive(Clone, Copy)]
struct Unit(u32);

impl Unit {
    /// Set in a unit that holds a value, which thus equals no byte's label.
    const IS_VALUE: u32 = 1 << 31;

    fn label(self) -> u32 {
        self.0 & (Self::IS_VALUE | 0xff)
    }

    fn ends_a_key(self) -> bool {
        self.0 & (1 << 8) != 0
    }

    /// What leads from this unit's place to its children's.
    fn offset(self) -> usize {
        let is_coarse = self.0 & (1 << 9) != 0;
        (self.0 as usize >> 10) << if is_coarse { 8 } else { 0 }
    }

    fn value(self) -> usize {
        (self.0 & !Self::IS_VALUE) as usize
    }
}

impl CharacterMap {
    pub fn from_base64(text: &str) -> Option<Self> {
        let bytes = BASE64_STANDARD.decode(text).ok()?;
        let (&trie_bytes, rest) = bytes.split_first_chunk()?;
        let (trie, replacements) = rest.split_at_checked(u32::from_le_bytes(trie_bytes) as usize)?;
        Some(Self {
            trie: trie.as_chunks().0.iter().map(|&unit| Unit(u32::from_le_bytes(unit))).collect(),
            replacements: str::from_utf8(replacements).ok()?.into(),
        })
    }

    pub fn normalize(&self, text: &str) -> String {
        let mut normal = String::with_capacity(text.len());
        for grapheme in text.graphemes(true) {
            match self.replacement(grapheme).filter(|_| grapheme.len() < LONG_GRAPHEME) {
                Some(replacement) => normal.push_str(replacement),
                None => {
                    let characters = grapheme.split_inclusive(|_| true);
                    normal
                        .extend(characters.map(|character| self.replacement(character).unwrap_or(character)));
                }
            }
        }
        normal
    }

    /// That of the shortest key which `text` starts with.
    fn replacement(&self, text: &str) -> Option<&str> {
        let mut place = self.trie.first()?.offset();
        for byte in text.bytes().take_while(|&byte| byte != 0) {
            place ^= usize::from(byte);
            let unit = self.trie.get(place).filter(|unit| unit.label() == u32::from(byte))?;
            place ^= unit.offset();
            if unit.ends_a_key() {
                return self.replacements.get(self.trie.get(place)?.value()..)?.split('\0').next();
            }
        }
        None
    }
}
