//! SentencePiece's unigram model (Kudo, 2018): a word is split into the pieces that are likeliest together.

use super::character_map::CharacterMap;
use super::vocabulary::Vocabulary;

/// Stands before each word, for the space.
pub const SPACE: &str = "▁";

/// How far an unknown character's score is below the rarest piece's.
const UNKNOWN_PENALTY: f32 = 10.0;

pub struct Unigram {
    map: CharacterMap,
    vocabulary: Vocabulary,
    unknown: u32,
    unknown_score: f32,
}

/// The best way to split the start of a word: its score, and its last piece.
#[derive(Clone, Copy, Default)]
struct Path {
    score: f64,
    start: usize,
    id: u32,
}

impl Unigram {
    pub fn new(map: CharacterMap, vocabulary: Vocabulary, unknown: u32) -> Self {
        Self { unknown_score: vocabulary.least_score() - UNKNOWN_PENALTY, map, vocabulary, unknown }
    }

    pub fn split(&self, text: &str, ids: &mut Vec<u32>) {
        for word in self.map.normalize(text).split_whitespace() {
            ids.extend(self.split_word(&[SPACE, word].concat()));
        }
    }

    /// By Viterbi's algorithm.
    fn split_word(&self, word: &str) -> Vec<u32> {
        let mut best: Vec<Option<Path>> = vec![None; word.len() + 1];
        for (start, character) in word.char_indices() {
            let before = best[start].unwrap_or_default().score;
            let known = self
                .vocabulary
                .prefixes(&word[start..])
                .map(|piece| (piece.text.len(), piece.id, piece.score));
            // It loses to a piece of the one character, if there is one.
            let unknown = (character.len_utf8(), self.unknown, self.unknown_score);
            for (length, id, score) in known.chain([unknown]) {
                let (score, rival) = (before + f64::from(score), &mut best[start + length]);
                if rival.is_none_or(|rival| score > rival.score) {
                    *rival = Some(Path { score, start, id });
                }
            }
        }
        let backwards = std::iter::successors(best[word.len()], |path| best[path.start]);
        let mut ids = Vec::from_iter(backwards.map(|path| path.id));
        ids.reverse();
        ids.dedup_by(|a, b| *a == self.unknown && *b == self.unknown);
        ids
    }
}
