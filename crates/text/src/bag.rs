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

/// How often each term occurs in a document.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Counts(Arc<[(Term, f32)]>);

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
            self.places = self.words.iter().enumerate().map(|(place, word)| (word.term, place)).collect();
        }
        self
    }

    /// The counts, without the forms.
    pub fn counts(&self) -> Counts {
        Counts(self.words.iter().map(|word| (word.term, word.count)).collect())
    }
}

impl std::ops::Deref for Counts {
    type Target = [(Term, f32)];

    fn deref(&self) -> &Self::Target {
        &self.0
    }
}
