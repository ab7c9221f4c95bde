//! From running text to a corpus, on all threads.

use std::cmp::Reverse;

use compact_str::CompactString;
use foldhash::HashMap;
use newsvane_text::{Analyzer, Term};
use newsvane_topics::Corpus;
use rayon::prelude::*;

use super::documents::Documents;
use crate::progress;

/// Only this many documents' words are held in written form at once.
const BATCH: usize = 2048;

/// A document before analysis.
pub struct Text {
    pub text: String,
    pub language: Option<String>,
}

type Written = (Term, CompactString);

/// Gives each term an id, in order of first use, and counts the ways that it is written.
#[derive(Default)]
struct Lexicon {
    ids: HashMap<Term, u32>,
    forms: HashMap<Written, (u32, usize)>,
}

impl Lexicon {
    fn id(&mut self, written: Written) -> u32 {
        let (id, uses) = self.forms.entry(written).or_insert_with_key(|&(term, _)| {
            let next = self.ids.len() as u32;
            (*self.ids.entry(term).or_insert(next), 0)
        });
        *uses += 1;
        *id
    }

    /// The commonest form of each word, by id.
    fn into_words(self) -> Vec<CompactString> {
        let mut forms: Vec<_> =
            self.forms.into_iter().map(|((_, form), (id, uses))| (id, Reverse(uses), form)).collect();
        forms.sort_unstable();
        forms.dedup_by_key(|(id, ..)| *id);
        forms.into_iter().map(|(.., form)| form).collect()
    }
}

pub fn analyse(texts: &[Text]) -> Documents {
    let bar = progress::bar("Analysing", texts.len() as u64);
    let (mut corpus, mut lexicon) = (Corpus::new(), Lexicon::default());
    for batch in texts.chunks(BATCH) {
        for words in batch.par_iter().map(words_of).collect::<Vec<_>>() {
            corpus.push(words.into_iter().map(|written| lexicon.id(written)));
        }
        bar.inc(batch.len() as u64);
    }
    Documents { corpus, words: lexicon.into_words() }
}

fn words_of(Text { text, language }: &Text) -> Vec<Written> {
    let mut words = Vec::new();
    Analyzer::new(language.as_deref()).words(text, |word| words.push((word.term, word.form.into())));
    words
}
