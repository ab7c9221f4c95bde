//! BERT's own tokenizer: a word is split from its start, each time at the longest piece that is known.

use serde::Deserialize;
use unicode_normalization::UnicodeNormalization;
use unicode_properties::{GeneralCategory, GeneralCategoryGroup, UnicodeGeneralCategory};

use super::vocabulary::Vocabulary;

pub struct WordPiece {
    pub cleaning: Cleaning,
    pub vocabulary: Vocabulary,
    pub unknown: u32,
    /// What a piece starts with if it is not a word's first.
    pub continuation: String,
    /// In characters. A longer word is unknown.
    pub longest_word: usize,
}

#[derive(Deserialize)]
pub struct Cleaning {
    clean_text: bool,
    handle_chinese_chars: bool,
    lowercase: bool,
    /// Goes with `lowercase` unless it is set.
    strip_accents: Option<bool>,
}

impl WordPiece {
    pub fn split(&self, text: &str, ids: &mut Vec<u32>) {
        for word in self.cleaning.apply(text).split_whitespace() {
            ids.extend(self.split_word(word).unwrap_or_else(|| vec![self.unknown]));
        }
    }

    fn split_word(&self, word: &str) -> Option<Vec<u32>> {
        if word.chars().count() > self.longest_word {
            return None;
        }
        let (mut ids, mut prefix, mut rest) = (Vec::new(), "", word);
        while !rest.is_empty() {
            let marked = [prefix, rest].concat();
            let piece =
                self.vocabulary.prefixes(&marked).last().filter(|piece| piece.text.len() > prefix.len())?;
            ids.push(piece.id);
            (rest, prefix) = (&rest[piece.text.len() - prefix.len()..], &self.continuation);
        }
        Some(ids)
    }
}

impl Cleaning {
    /// Also puts spaces around each character that is a word by itself.
    fn apply(&self, text: &str) -> String {
        let mut text: String = text.chars().filter(|&c| !(self.clean_text && is_invisible(c))).collect();
        if self.strip_accents.unwrap_or(self.lowercase) {
            text = text.nfd().filter(|c| c.general_category() != GeneralCategory::NonspacingMark).collect();
        }
        if self.lowercase {
            // By character, so that a final sigma is like any other.
            text = text.chars().flat_map(char::to_lowercase).collect();
        }
        let mut spaced = String::with_capacity(text.len());
        for c in text.chars() {
            if is_punctuation(c) || (self.handle_chinese_chars && is_han(c)) {
                spaced.extend([' ', c, ' ']);
            } else {
                spaced.push(c);
            }
        }
        spaced
    }
}

fn is_invisible(c: char) -> bool {
    use GeneralCategory::{Control, Format, PrivateUse};
    let is_other = matches!(c.general_category(), Control | Format | PrivateUse);
    c == char::REPLACEMENT_CHARACTER || (is_other && !matches!(c, '\t' | '\n' | '\r'))
}

fn is_punctuation(c: char) -> bool {
    c.is_ascii_punctuation() || c.general_category_group() == GeneralCategoryGroup::Punctuation
}

/// The blocks of ideographs that BERT was trained to know as such.
fn is_han(c: char) -> bool {
    matches!(
        u32::from(c),
        0x3400..=0x4dbf | 0x4e00..=0x9fff | 0xf900..=0xfaff | 0x2_0000..=0x2_a6df | 0x2_a700..=0x2_ceaf | 0x2_f800..=0x2_fa1f
    )
}
