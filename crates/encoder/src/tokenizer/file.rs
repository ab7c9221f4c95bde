//! The format of `tokenizer.json`.

use std::collections::HashMap;
use std::path::Path;

use compact_str::CompactString;
use serde::Deserialize;
use serde_json::value::RawValue;
use serde_json::{Value, json};

use super::Splitter;
use super::character_map::CharacterMap;
use super::unigram::{SPACE, Unigram};
use super::vocabulary::{Piece, Vocabulary};
use super::word_piece::WordPiece;
use crate::error::{Error, InFile, Result};

#[derive(Deserialize)]
struct File<'a> {
    added_tokens: Vec<AddedToken>,
    normalizer: Value,
    pre_tokenizer: Value,
    post_processor: Value,
    #[serde(borrow)]
    model: Model<'a>,
}

#[derive(Deserialize)]
struct AddedToken {
    id: u32,
    special: bool,
}

#[derive(Deserialize)]
struct Model<'a> {
    /// The oldest files do not say, and are all of WordPiece.
    #[serde(rename = "type")]
    kind: Option<String>,
    /// Parsed only once its form is known, as a `Value` of it would be several times as large.
    #[serde(borrow)]
    vocab: &'a RawValue,
    unk_id: Option<u32>,
    unk_token: Option<String>,
    continuing_subword_prefix: Option<String>,
    max_input_chars_per_word: Option<usize>,
    #[serde(default)]
    byte_fallback: bool,
}

/// The splitter, and the marks around a text. All ids must be below `words`.
pub fn parse(path: &Path, bytes: &[u8], words: usize) -> Result<(Splitter, [u32; 2])> {
    let file: File = serde_json::from_slice(bytes).in_file(path)?;
    if file.added_tokens.iter().any(|token| !token.special) {
        return Err(unsupported("added words"));
    }
    let marks = marks(&file.post_processor).ok_or_else(|| unsupported("post_processor"))?;
    let (splitter, greatest_id) = match file.model.kind.as_deref() {
        Some("WordPiece") | None => file.word_piece(path)?,
        Some("Unigram") => file.unigram(path)?,
        Some(other) => return Err(unsupported(&format!("model {other}"))),
    };
    if [greatest_id, marks[0], marks[1]].iter().any(|&id| id as usize >= words) {
        return Err(Error::damaged(path, "it has more tokens than the model"));
    }
    Ok((splitter, marks))
}

impl File<'_> {
    fn word_piece(&self, path: &Path) -> Result<(Splitter, u32)> {
        let Self { normalizer, pre_tokenizer, model, .. } = self;
        if normalizer["type"] != "BertNormalizer" || pre_tokenizer["type"] != "BertPreTokenizer" {
            return Err(unsupported("normalizer or pre_tokenizer"));
        }
        let ids: HashMap<CompactString, u32> = serde_json::from_str(model.vocab.get()).in_file(path)?;
        let unknown = model.unk_token.as_deref().and_then(|token| ids.get(token).copied());
        let unknown = unknown.ok_or_else(|| Error::damaged(path, "it has no token for unknown words"))?;
        let vocabulary =
            self.vocabulary(ids.into_iter().map(|(text, id)| Piece { text, id, score: 0.0 }).collect());
        let greatest_id = vocabulary.greatest_id().max(unknown);
        let splitter = WordPiece {
            cleaning: Deserialize::deserialize(normalizer).in_file(path)?,
            vocabulary,
            unknown,
            continuation: model.continuing_subword_prefix.as_deref().unwrap_or("##").into(),
            longest_word: model.max_input_chars_per_word.unwrap_or(100),
        };
        Ok((Splitter::WordPiece(splitter), greatest_id))
    }

    fn unigram(&self, path: &Path) -> Result<(Splitter, u32)> {
        // Words are split at any run of spaces, so steps that do the same change nothing.
        let joins_spaces = json!({"type": "Replace", "pattern": {"Regex": " {2,}"}, "content": " "});
        let map = match steps(&self.normalizer, "normalizers", &joins_spaces)[..] {
            [step] if step["type"] == "Precompiled" => step["precompiled_charsmap"].as_str(),
            _ => return Err(unsupported("normalizer")),
        };
        let map = map.and_then(CharacterMap::from_base64);
        let map = map.ok_or_else(|| Error::damaged(path, "its map of characters cannot be read"))?;
        match steps(&self.pre_tokenizer, "pretokenizers", &json!({"type": "WhitespaceSplit"}))[..] {
            [step] if marks_every_word(step) => {}
            _ => return Err(unsupported("pre_tokenizer")),
        }
        let unknown = self.model.unk_id.filter(|_| !self.model.byte_fallback);
        let unknown = unknown.ok_or_else(|| unsupported("way with unknown characters"))?;
        let scores: Vec<(CompactString, f32)> = serde_json::from_str(self.model.vocab.get()).in_file(path)?;
        let pieces = scores.into_iter().zip(0..).map(|((text, score), id)| Piece { text, id, score });
        let vocabulary = self.vocabulary(pieces.collect());
        let greatest_id = vocabulary.greatest_id().max(unknown);
        Ok((Splitter::Unigram(Unigram::new(map, vocabulary, unknown)), greatest_id))
    }

    /// Leaves out the special tokens, so that no text can spell one.
    fn vocabulary(&self, mut pieces: Vec<Piece>) -> Vocabulary {
        pieces.retain(|piece| self.added_tokens.iter().all(|special| special.id != piece.id));
        Vocabulary::new(pieces)
    }
}

/// The steps of a stage, which is either one step or a sequence, but for `needless`.
fn steps<'a>(stage: &'a Value, key: &str, needless: &Value) -> Vec<&'a Value> {
    let all = stage[key].as_array().map_or(std::slice::from_ref(stage), Vec::as_slice);
    all.iter().filter(|&step| step != needless).collect()
}

fn marks_every_word(step: &Value) -> bool {
    step["type"] == "Metaspace"
        && step["replacement"] == SPACE
        && step["add_prefix_space"] != false
        && step["prepend_scheme"] != "never"
        && step["split"] != false
}

fn marks(post_processor: &Value) -> Option<[u32; 2]> {
    let ids = match post_processor["type"].as_str()? {
        "BertProcessing" | "RobertaProcessing" => ["cls", "sep"].map(|mark| &post_processor[mark][1]),
        "TemplateProcessing" => {
            let [start, _text, end] = &post_processor["single"].as_array()?[..] else { return None };
            let names = [start["SpecialToken"]["id"].as_str()?, end["SpecialToken"]["id"].as_str()?];
            names.map(|name| &post_processor["special_tokens"][name]["ids"][0])
        }
        _ => return None,
    };
    Some([u32::deserialize(ids[0]).ok()?, u32::deserialize(ids[1]).ok()?])
}

fn unsupported(part: &str) -> Error {
    Error::Unsupported(format!("tokenizer's {part}"))
}
