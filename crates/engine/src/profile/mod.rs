//! What one reader likes: their history, folded into interests, words and habits.
//!
//! A profile is a function of the history, the reader's choices and the articles' vectors. When the history has
//! only grown, the next profile is folded on from the last.

mod affinity;
mod cache;
mod history;
mod meanings;
mod mtt;
mod persona;
mod personal;
mod rocchio;
mod subject_index;
mod subjects;
mod term_sum;
mod vector_set;
mod words;

use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, OnceLock};

pub(crate) use affinity::{Affinities, Habits};
pub(crate) use cache::Profiles;
use history::Feedback;
pub(crate) use history::{About, Judgement, Library};
use meanings::{Directions, Meanings};
pub(crate) use mtt::{Interests, Matcher};
pub(crate) use persona::Persona;
use personal::Personal;
use subjects::Subjects;
pub(crate) use term_sum::TermSum;
pub(crate) use vector_set::VectorSet;
use words::Words;

use crate::archive::Documents;
use crate::corpus::{ArticleKey, Corpus, Generation};
use crate::readers::{Choices, Reader, Verdict};
use crate::settings::{Mtt, Settings};

/// A skip among this many of the last verdicts may yet become a read, without the history being folded again.
const OPEN_VERDICTS: usize = 40;

/// All that a profile is a function of.
#[derive(Clone, Copy)]
pub(crate) struct Basis<'a> {
    pub corpus: &'a Corpus,
    pub reader: &'a Reader,
    pub reader_revision: u64,
    pub choices: Option<&'a Arc<Choices>>,
    /// Tells one topic model from the next.
    pub topics: usize,
    pub settings: &'a Settings,
}

#[derive(Debug, Default)]
pub(crate) struct Profile {
    generation: Generation,
    /// The corpus's latest revision that is known not to concern it.
    corpus_revision: AtomicUsize,
    reader_revision: u64,
    choices: Option<Arc<Choices>>,
    topics: usize,
    pub subjects: Subjects,
    /// Oldest first.
    pub history: Vec<Judgement>,
    summary: Summary,
    /// The summary of the history up to a position, if what comes after that may yet change.
    checkpoint: Option<Box<(usize, Summary)>>,
    derived: Derived,
}

/// The parts of a profile that each verdict updates.
#[derive(Clone, Debug, Default)]
struct Summary {
    interests: Interests,
    words: Words,
    meanings: Meanings,
    habits: Habits,
    last_liked: Option<Judgement>,
}

/// The parts that are worked out from the whole history, when a method first asks for them.
#[derive(Debug, Default)]
struct Derived {
    static_interests: OnceLock<Box<Matcher>>,
    directions: OnceLock<Box<Directions>>,
    rocchio: OnceLock<TermSum>,
    personal: OnceLock<Box<Personal>>,
    topic_interest: OnceLock<Vec<f32>>,
}

impl Profile {
    /// A reader's profile, folded on from an earlier one where that is possible. `load` gives the articles
    /// that are not live.
    pub fn new<E>(
        earlier: Option<&Self>,
        basis: Basis<'_>,
        load: impl FnOnce(&[Judgement]) -> Result<Documents, E>,
    ) -> Result<Self, E> {
        let Basis { corpus, reader, reader_revision, choices, topics, settings } = basis;
        let subjects =
            choices.map(|choices| Subjects::new(choices, corpus, settings.mtt.t_min)).unwrap_or_default();
        let history = history::history(reader, &subjects, settings.readers.history);
        let earlier = earlier.filter(|earlier| earlier.subjects == subjects);
        let (start, mut summary) =
            earlier.and_then(|earlier| earlier.resume(&history, basis)).unwrap_or_default();

        let archived = load(&history[start..])?;
        let library = Library { corpus, archived: &archived, subjects: &subjects };
        let open = first_open(&history, settings.crowd.session_gap()).max(start);
        summary.learn(&history[start..open], library, &settings.mtt);
        let checkpoint = (open < history.len()).then(|| Box::new((open, summary.clone())));
        summary.learn(&history[open..], library, &settings.mtt);
        Ok(Self {
            generation: corpus.generation,
            corpus_revision: AtomicUsize::new(corpus.revision()),
            reader_revision,
            choices: choices.cloned(),
            topics,
            subjects,
            history,
            summary,
            checkpoint,
            derived: Derived::default(),
        })
    }

    /// Whether it is what [`Profile::new`] would give.
    pub fn is_current(&self, basis: Basis<'_>) -> bool {
        let is_current = self.generation == basis.corpus.generation
            && self.reader_revision == basis.reader_revision
            && self.topics == basis.topics
            && self.choices.as_ref().map(Arc::as_ptr) == basis.choices.map(Arc::as_ptr)
            && self.revised_articles(basis).next().is_none();
        if is_current {
            self.corpus_revision.fetch_max(basis.corpus.revision(), Relaxed);
        }
        is_current
    }

    /// Whether it knows of something that happened after `basis`, as when the trainer is behind.
    pub fn is_ahead_of(&self, basis: Basis<'_>) -> bool {
        self.generation > basis.corpus.generation || self.reader_revision > basis.reader_revision
    }

    /// The latest article that counts toward the reader's interests.
    pub fn last_liked(&self) -> Option<ArticleKey> {
        self.summary.last_liked?.article()
    }

    /// About how much memory it takes, with the derived parts that a small site's `blend` adds.
    fn bytes(&self, has_personal_model: bool) -> usize {
        let checkpoint = self.checkpoint.as_ref().map_or(0, |checkpoint| checkpoint.1.bytes());
        let personal = if has_personal_model { 200_000 } else { 0 };
        size_of::<Self>()
            + size_of_val(&self.history[..])
            + self.summary.bytes()
            + checkpoint
            + personal
            + 40 * self.subjects.terms()
    }

    /// How much of `history` need not be folded again, and its summary.
    fn resume(&self, history: &[Judgement], basis: Basis<'_>) -> Option<(usize, Summary)> {
        let (length, summary) = match self.checkpoint.as_deref() {
            Some((length, summary)) => (*length, summary),
            None => (self.history.len(), &self.summary),
        };
        let folded = &self.history[..length];
        let was_folded = |article| folded.iter().any(|judgement| judgement.about == About::Article(article));
        let holds = self.generation == basis.corpus.generation
            && history.starts_with(folded)
            && !self.revised_articles(basis).any(was_folded);
        holds.then(|| (length, summary.clone()))
    }

    /// The reader's articles that have come, gone or been edited since it was last checked.
    fn revised_articles(&self, basis: Basis<'_>) -> impl Iterator<Item = ArticleKey> {
        let revised = basis.corpus.revised_since(self.corpus_revision.load(Relaxed));
        revised.filter(move |&article| basis.reader.interaction(article).is_some())
    }
}

impl Summary {
    fn learn(&mut self, judgements: &[Judgement], library: Library<'_>, settings: &Mtt) {
        for judgement in judgements {
            let Some(feedback) = library.feedback(judgement) else { continue };
            self.interests.learn(&feedback, settings);
            self.words.learn(&feedback);
            self.meanings.learn(&feedback, &library.corpus.space);
            self.habits.learn(&feedback);
            if judgement.verdict.is_for() {
                self.last_liked = Some(*judgement);
            }
        }
    }

    fn bytes(&self) -> usize {
        let interests = self.interests.all.iter().map(|interest| &interest.vector);
        let sums = interests.chain(self.words.sums()).map(|sum| size_of_val(sum.terms()));
        sums.sum::<usize>()
            + size_of_val(&self.interests.all[..])
            + 50 * self.habits.values()
            + self.meanings.bytes()
    }
}

/// The position of the first skip of the last session, which may yet become a read, or else the end.
fn first_open(history: &[Judgement], session_gap: f64) -> usize {
    let Some(last) = history.last() else { return 0 };
    let is_open = |&position: &usize| {
        let Judgement { time, verdict, .. } = history[position];
        verdict == Verdict::Skipped && last.time.seconds_since(time) < session_gap
    };
    (history.len().saturating_sub(OPEN_VERDICTS)..history.len()).find(is_open).unwrap_or(history.len())
}
