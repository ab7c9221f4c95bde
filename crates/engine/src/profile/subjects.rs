use newsvane_records::{Keywords, Preferences, Timestamp};
use newsvane_text::{Term, Vector};

use crate::corpus::{Corpus, Document};

/// An article this close to a muted subject is about it.
const MUTED_COSINE: f32 = 0.2;

/// A reader's [`Preferences`], in the corpus's terms.
#[derive(Debug, Default, PartialEq)]
pub(crate) struct Subjects {
    pub followed: Vec<(Vector, Timestamp)>,
    muted: Vec<(Vector, Timestamp)>,
    forgotten: Vec<(Vector, Timestamp)>,
    muted_sources: Vec<Term>,
    /// The least cosine at which an article belongs to an interest.
    t_min: f32,
}

impl Subjects {
    pub fn new(preferences: &Preferences, corpus: &Corpus, t_min: f32) -> Self {
        let vectors =
            |all: &[Keywords]| all.iter().map(|each| (corpus.keywords(&each.words), each.time)).collect();
        Self {
            followed: vectors(&preferences.followed),
            muted: vectors(&preferences.muted),
            forgotten: vectors(&preferences.forgotten),
            muted_sources: preferences.muted_sources.iter().map(|source| Term::of(source)).collect(),
            t_min,
        }
    }

    /// Whether the reader has chosen nothing.
    pub fn is_empty(&self) -> bool {
        self.followed.is_empty()
            && self.muted.is_empty()
            && self.forgotten.is_empty()
            && self.muted_sources.is_empty()
    }

    /// Whether an article is from a muted source, or is close to a muted subject, or has a quarter of its words:
    /// at least two of a phrase, as one of them alone can mean something else.
    #[inline]
    pub fn mutes(&self, document: &Document, source: Option<Term>) -> bool {
        let is_about = |(subject, _): &(Vector, Timestamp)| {
            let shared = subject.iter().filter(|&&(term, _)| document.mentions(term)).count();
            shared >= subject.len().div_ceil(4).max(subject.len().clamp(1, 2))
                || subject.cosine(&document.vector) >= MUTED_COSINE
        };
        source.is_some_and(|source| self.muted_sources.contains(&source)) || self.muted.iter().any(is_about)
    }

    /// Whether feedback at `time` would have gone to an interest that the reader has muted, or deleted since.
    pub fn disowns(&self, vector: &Vector, time: Timestamp) -> bool {
        let forgotten = self.forgotten.iter().filter(|&&(_, since)| time <= since);
        self.muted
            .iter()
            .chain(forgotten)
            .any(|(subject, _)| subject.cosine(vector) >= self.t_min.max(f32::EPSILON))
    }
}
