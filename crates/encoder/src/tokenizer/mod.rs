//! Text to token ids, for the two kinds of `tokenizer.json` that BERT models come with.
//!
//! The `tokenizers` crate reads more kinds, but it holds a multilingual vocabulary in hundreds of megabytes.
//! The ids here are the same as its, except that a mark such as `[SEP]` in a text is taken as plain text.

mod character_map;
mod file;
mod unigram;
mod vocabulary;
mod word_piece;

use std::fs;
use std::path::Path;

use self::unigram::Unigram;
use self::word_piece::WordPiece;
use crate::config::Config;
use crate::error::{InFile, Result};

/// Far more than any real text has. It bounds the work on one that is huge.
const BYTES_PER_TOKEN: usize = 64;

pub struct Tokenizer {
    splitter: Splitter,
    /// The tokens that start and end a text.
    marks: [u32; 2],
    max_tokens: usize,
    lowercase: bool,
    /// Of the file.
    pub digest: blake3::Hash,
}

enum Splitter {
    WordPiece(WordPiece),
    Unigram(Unigram),
}

impl Tokenizer {
    /// Every id that it gives has a row in the model's table of words.
    pub fn read(path: &Path, config: &Config) -> Result<Self> {
        let bytes = fs::read(path).in_file(path)?;
        let (splitter, marks) = file::parse(path, &bytes, config.shape.words)?;
        let &Config { max_tokens, lowercase, .. } = config;
        Ok(Self { splitter, marks, max_tokens, lowercase, digest: blake3::hash(&bytes) })
    }

    pub fn tokens(&self, text: &str) -> Vec<u32> {
        let text = &text[..text.floor_char_boundary(self.max_tokens * BYTES_PER_TOKEN)];
        let text = if self.lowercase { &text.to_lowercase() } else { text };
        let [start, end] = self.marks;
        let mut ids = vec![start];
        match &self.splitter {
            Splitter::WordPiece(splitter) => splitter.split(text, &mut ids),
            Splitter::Unigram(splitter) => splitter.split(text, &mut ids),
        }
        ids.truncate(self.max_tokens - 1);
        ids.push(end);
        ids
    }
}
