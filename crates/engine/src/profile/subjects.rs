use std::sync::Arc;

use newsvane_records::{Keywords, Timestamp};
use newsvane_text::{Term, Vector};

use super::Feedback;
use super::subject_index::SubjectIndex;
use crate::corpus::{Corpus, Document};
use crate::meaning::{Direction, Meaning};
use crate::readers::Choices;

/// An article this close to a muted subject is about it.
const MUTED_COSINE: f32 = 0.2;
/// So is one this close in meaning, whatever its words and its language.
const MUTED_CLOSENESS: f32 = 0.45;

/// A reader's preferences, in the corpus's terms.
#[derive(Debug, Default, PartialEq)]
pub(crate) struct Subjects {
    pub followed: Vec<Followed>,
    muted: SubjectIndex,
    muted_meanings: Vec<Direction>,
    forgotten: SubjectIndex,
    forgotten_at: Vec<Timestamp>,
    muted_sources: Vec<Term>,
    /// The least cosine at which an article belongs to an interest.
    t_min: f32,
}

#[derive(Debug, PartialEq)]
pub(crate) struct Followed {
    pub vector: Vector,
    pub meaning: Option<Arc<Meaning>>,
    pub time: Timestamp,
}

impl Subjects {
    pub fn new(Choices { preferences, embeddings, .. }: &Choices, corpus: &Corpus, t_min: f32) -> Self {
        let meaning = |subject: &Keywords| {
            let (_, embedding) = embeddings.iter().find(|(words, _)| *words == subject.words)?;
            corpus.space.place(&Meaning::new(embedding)?)
        };
        let vector = |subject: &Keywords| corpus.keywords(&subject.words);
        let followed =
            |subject| Followed { vector: vector(subject), meaning: meaning(subject), time: subject.time };
        let muted_meanings = preferences.muted.iter().filter_map(meaning);
        Self {
            followed: preferences.followed.iter().map(followed).collect(),
            muted_meanings: muted_meanings
                .filter_map(|meaning| corpus.space.direction_of(&meaning))
                .collect(),
            muted: SubjectIndex::new(preferences.muted.iter().map(vector)),
            forgotten: SubjectIndex::new(preferences.forgotten.iter().map(vector)),
            forgotten_at: preferences.forgotten.iter().map(|subject| subject.time).collect(),
            muted_sources: preferences.muted_sources.iter().map(|source| Term::of(source)).collect(),
            t_min,
        }
    }

    /// Whether the reader has chosen nothing.
    pub fn is_empty(&self) -> bool {
        self.followed.is_empty()
            && self.muted.is_empty()
            && self.muted_meanings.is_empty()
            && self.forgotten.is_empty()
            && self.muted_sources.is_empty()
    }

    /// The number of terms in all of them.
    pub fn terms(&self) -> usize {
        let followed: usize = self.followed.iter().map(|subject| subject.vector.len()).sum();
        followed + self.muted.terms() + self.forgotten.terms()
    }

    #[inline]
    pub fn mutes_source(&self, source: Option<Term>) -> bool {
        source.is_some_and(|source| self.muted_sources.contains(&source))
    }

    /// Whether an article is close to a muted subject, or has a quarter of its words: at least two of a phrase, as one
    /// of them alone can mean something else.
    #[inline]
    pub fn mutes(&self, document: &Document) -> bool {
        let by_words = !self.muted.is_empty()
            && (self.muted.overlaps(document.terms(), |size| size.div_ceil(4).max(size.clamp(1, 2)))
                || self.muted.cosines(&document.vector).iter().any(|&cosine| cosine >= MUTED_COSINE));
        by_words || self.mutes_meaning(document.meaning.as_deref())
    }

    /// Whether feedback would have gone to an interest that the reader has muted, or deleted since.
    pub fn disowns(&self, &Feedback { vector, meaning, time, .. }: &Feedback<'_>) -> bool {
        let belongs = |cosine: f32| cosine >= self.t_min.max(f32::EPSILON);
        let mut forgotten = self.forgotten.cosines(vector).into_iter().zip(&self.forgotten_at);
        self.muted.cosines(vector).into_iter().any(belongs)
            || forgotten.any(|(cosine, &since)| time <= since && belongs(cosine))
            || self.mutes_meaning(meaning)
    }

    #[inline]
    fn mutes_meaning(&self, meaning: Option<&Meaning>) -> bool {
        // The sketches pass over most pairs, so that many mutes cost little.
        let is_close = |muted: &Direction, meaning: &Meaning| {
            muted.sketch.likeness(meaning.sketch) > MUTED_CLOSENESS / 4.0
                && muted.cosine(meaning) >= MUTED_CLOSENESS
        };
        meaning.is_some_and(|meaning| self.muted_meanings.iter().any(|muted| is_close(muted, meaning)))
    }
}
