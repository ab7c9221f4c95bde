use newsvane_records::{Keywords, Preferences, Timestamp};
use newsvane_text::{Term, Vector};

use super::subject_index::SubjectIndex;
use crate::corpus::{Corpus, Document};

/// An article this close to a muted subject is about it.
const MUTED_COSINE: f32 = 0.2;

/// A reader's [`Preferences`], in the corpus's terms.
#[derive(Debug, Default, PartialEq)]
pub(crate) struct Subjects {
    pub followed: Vec<(Vector, Timestamp)>,
    muted: SubjectIndex,
    forgotten: SubjectIndex,
    forgotten_at: Vec<Timestamp>,
    muted_sources: Vec<Term>,
    /// The least cosine at which an article belongs to an interest.
    t_min: f32,
}

impl Subjects {
    pub fn new(preferences: &Preferences, corpus: &Corpus, t_min: f32) -> Self {
        let vector = |subject: &Keywords| corpus.keywords(&subject.words);
        Self {
            followed: preferences.followed.iter().map(|subject| (vector(subject), subject.time)).collect(),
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
            && self.forgotten.is_empty()
            && self.muted_sources.is_empty()
    }

    /// The number of terms in all of them.
    pub fn terms(&self) -> usize {
        let followed: usize = self.followed.iter().map(|(subject, _)| subject.len()).sum();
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
        !self.muted.is_empty()
            && (self.muted.overlaps(document.terms(), |size| size.div_ceil(4).max(size.clamp(1, 2)))
                || self.muted.cosines(&document.vector).iter().any(|&cosine| cosine >= MUTED_COSINE))
    }

    /// Whether feedback at `time` would have gone to an interest that the reader has muted, or deleted since.
    pub fn disowns(&self, vector: &Vector, time: Timestamp) -> bool {
        let belongs = |cosine: f32| cosine >= self.t_min.max(f32::EPSILON);
        let mut forgotten = self.forgotten.cosines(vector).into_iter().zip(&self.forgotten_at);
        self.muted.cosines(vector).into_iter().any(belongs)
            || forgotten.any(|(cosine, &since)| time <= since && belongs(cosine))
    }
}
