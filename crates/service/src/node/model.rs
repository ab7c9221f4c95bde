//! The sentence model that this node has loaded.

use std::panic::{self, AssertUnwindSafe};

use newsvane_encoder::Encoder;
use newsvane_records::{Embedding, Keywords, Preferences};
use newsvane_store::View;
use quick_cache::sync::Cache;

use crate::{Error, Result};

/// How many of a reader's followed subjects are embedded, the latest first, and as many of the muted.
const SUBJECTS: usize = 24;
/// What is embedded of a subject or a query. With the last limit, it bounds the work for one request.
const PHRASE_CHARACTERS: usize = 100;
/// With the default model, their vectors take 6 MB.
const PHRASES_REMEMBERED: usize = 4096;

pub(crate) struct Model {
    encoder: Encoder,
    /// It names the space of its vectors.
    pub identity: String,
    /// By the hash of the text, so that no reader's words stay here.
    phrases: Cache<blake3::Hash, Option<Embedding>>,
}

impl Model {
    pub fn new(encoder: Encoder) -> Result<Self, newsvane_encoder::Error> {
        Ok(Self {
            identity: encoder.identity()?.to_string(),
            encoder,
            phrases: Cache::new(PHRASES_REMEMBERED),
        })
    }

    pub fn dimensions(&self) -> usize {
        self.encoder.dimensions()
    }

    /// Whether its vectors can be compared with the articles'.
    pub fn is_in_use(&self, view: &View) -> Result<bool> {
        Ok(view.space()?.model_in_use() == Some(&self.identity))
    }

    /// A vector for each text, but for any that the model fails on. It is an error if it fails on every text.
    pub fn embed(&self, texts: &[&str]) -> Result<Vec<Option<Embedding>>> {
        each_or_none(texts, |texts| {
            let vectors = self.encoder.embed(texts).map_err(Error::internal)?;
            vectors.into_iter().map(|vector| vector.try_into().map_err(Error::internal)).collect()
        })
    }

    /// The vector of a few words that somebody has typed.
    pub fn embed_phrase(&self, phrase: &str) -> Option<Embedding> {
        let text = String::from_iter(phrase.trim().chars().take(PHRASE_CHARACTERS));
        if text.is_empty() {
            return None;
        }
        let embed = || Ok::<_, Error>(self.embed(&[&text])?.pop().flatten());
        self.phrases.get_or_insert_with(&blake3::hash(text.as_bytes()), embed).ok()?
    }

    /// The vectors of the subjects that a reader has last followed and muted, by their words.
    pub fn embed_subjects(&self, preferences: &Preferences) -> Vec<(Vec<String>, Embedding)> {
        let lists = [&preferences.followed, &preferences.muted].into_iter();
        let subjects = lists.flat_map(|subjects| subjects.iter().rev().take(SUBJECTS));
        let embed =
            |Keywords { words, .. }: &Keywords| Some((words.clone(), self.embed_phrase(&words.join(" "))?));
        subjects.filter_map(embed).collect()
    }
}

/// Runs `embed` on all the texts or, if that fails or panics, on each alone.
fn each_or_none<T>(texts: &[&str], embed: impl Fn(&[&str]) -> Result<Vec<T>>) -> Result<Vec<Option<T>>> {
    let attempt = |texts: &[&str]| {
        let outcome = panic::catch_unwind(AssertUnwindSafe(|| embed(texts)));
        outcome.unwrap_or_else(|_| Err(Error::internal("the model panicked")))
    };
    if let Ok(all) = attempt(texts) {
        return Ok(all.into_iter().map(Some).collect());
    }
    let each = texts.iter().map(|text| attempt(&[text]).ok()?.pop()).collect();
    // A model whose file cannot be read is no fault of the texts, which must not be given up for it.
    attempt(&["news"]).map(|_| each)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_text_that_fails_costs_only_itself_and_a_model_that_fails_is_an_error() {
        let length = |text: &&str| match *text {
            "panic" => panic!("a bug"),
            "error" => Err(Error::internal("not finite")),
            text => Ok(text.len()),
        };
        let lengths =
            each_or_none(&["a", "panic", "error", "bc"], |texts| texts.iter().map(length).collect());
        assert_eq!(lengths.unwrap(), [Some(1), None, None, Some(2)]);
        assert!(each_or_none::<usize>(&["a"], |_| Err(Error::internal("no file"))).is_err());
    }
}
