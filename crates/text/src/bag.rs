use std::sync::Arc;

use compact_str::CompactString;
use foldhash::HashMap;
use serde::{Deserialize, Serialize};

use crate::{Analyzer, Term};

/// The words of one document, counted, each with the form that it first took.
#[derive(Debug, Default)]
pub struct Bag {
    places: HashMap<Term, usize>,
    pub(crate) words: Vec<Counted>,
}

#[derive(Debug)]
pub(crate) struct Counted {
    pub term: Term,
    pub count: f32,
    pub form: CompactString,
}

/// How often each term occurs in a document, up to 255 times.
///
/// These are the largest part of a corpus, so a term is held as bytes, which need no padding.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Counts(Arc<[([u8; 4], u8)]>);

impl Bag {
    /// Counts each word of `text` `weight` times.
    pub fn add(&mut self, analyzer: &Analyzer, text: &str, weight: f32) {
        analyzer.words(text, |word| {
            let place = *self.places.entry(word.term).or_insert(self.words.len());
            match self.words.get_mut(place) {
                Some(counted) => counted.count += weight,
                None => self.words.push(Counted { term: word.term, count: weight, form: word.form.into() }),
            }
        });
    }

    /// Keeps the `most` commonest terms. Among equals the earlier stay, as news leads with its subject.
    pub fn keep_commonest(mut self, most: usize) -> Self {
        if self.words.len() > most {
            self.words.sort_by(|a, b| b.count.total_cmp(&a.count));
            self.words.truncate(most);
            self.words.shrink_to_fit();
            self.places = self.words.iter().enumerate().map(|(place, word)| (word.term, place)).collect();
        }
        self
    }

    /// The counts, without the forms.
    pub fn counts(&self) -> Counts {
        Counts(self.words.iter().map(|word| (word.term.bits().to_le_bytes(), word.count as u8)).collect())
    }
}

impl Counts {
    /// Each term with its count.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = (Term, f32)> {
        self.0.iter().map(|&(term, count)| (Term::from_bits(u32::from_le_bytes(term)), count.into()))
    }

    /// The memory that they take.
    pub fn bytes(&self) -> usize {
        size_of_val(&*self.0)
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}
