//! A reader's profile as one request sees it: with the request's context laid over it.

use std::borrow::Cow;
use std::cell::OnceCell;

use newsvane_text::Vector;

use super::{About, Derived, Feedback, Habits, Interests, Judgement, Library, Matcher, Personal, Summary};
use super::{Directions, Meanings, TermSum, VectorSet, Words, rocchio};
use crate::inputs::Inputs;
use crate::pipeline::Eligible;
use crate::readers::Verdict;
use crate::topics::{Drift, Window};

/// A window that weighs less than this is not worth folding in.
const MIN_WINDOW_WEIGHT: f32 = 0.01;
/// A window's latest reads stand for it, up to this many.
const READS_A_WINDOW: usize = 30;
/// The articles that a reader's own model is told apart from.
const UNMET_ARTICLES: usize = 300;

pub(crate) struct Persona<'a> {
    inputs: &'a Inputs,
    pub library: Library<'a>,
    summary: Cow<'a, Summary>,
    /// Stands in for the profile's, if there is a context.
    derived: Derived,
    interests: OnceCell<Matcher>,
}

impl<'a> Persona<'a> {
    pub fn new(inputs: &'a Inputs) -> Self {
        let Inputs { state, profile, archived, context, settings, .. } = inputs;
        let library = Library { corpus: &state.corpus, archived, subjects: &profile.subjects };
        let mut summary = Cow::Borrowed(&profile.summary);
        if !context.is_empty() {
            summary.to_mut().learn(context, library, &settings.mtt);
        }
        Self { inputs, library, summary, derived: Derived::default(), interests: OnceCell::new() }
    }

    /// The latest article or subject that counts toward the reader's interests, even if it was read before.
    pub fn last_liked(&self) -> Option<Feedback<'a>> {
        let reader = &self.inputs.reader;
        let last_read = reader.recent_reads().next().and_then(|read| {
            let verdict = reader.interaction(read.article)?.verdict().filter(|verdict| verdict.is_for())?;
            Some(Judgement { about: About::Article(read.article), time: read.time, verdict })
        });
        let both = [self.summary.last_liked, last_read].into_iter().flatten();
        both.filter_map(|judgement| self.library.feedback(&judgement)).max_by_key(|feedback| feedback.time)
    }

    /// The tracking paper's strategy 2: interests that follow all feedback.
    pub fn interests(&self) -> &Matcher {
        self.interests.get_or_init(|| Matcher::new(self.summary.interests.clone()))
    }

    /// The same interests, each with its subject.
    pub fn described_interests(&self) -> Interests {
        Interests::track(self.feedback(), &self.inputs.settings.mtt)
    }

    /// Its strategy 1: interests from what the reader found without us.
    pub fn static_interests(&self) -> &Matcher {
        self.derived().static_interests.get_or_init(|| {
            let found = self.feedback().filter(|feedback| feedback.verdict == Verdict::Found);
            Matcher::new(Interests::track(found, &self.inputs.settings.mtt)).into()
        })
    }

    pub fn rocchio(&self) -> &TermSum {
        let work_out = || rocchio::rocchio(&Vec::from_iter(self.feedback()), self.inputs.settings.mtt.gamma);
        self.derived().rocchio.get_or_init(work_out)
    }

    pub fn words(&self) -> &Words {
        &self.summary.words
    }

    pub fn meanings(&self) -> &Meanings {
        &self.summary.meanings
    }

    pub fn directions(&self) -> &Directions {
        self.derived()
            .directions
            .get_or_init(|| self.meanings().directions(&self.library.corpus.space).into())
    }

    /// The last read, the recent reads, many reads and what was passed over, in that order.
    pub fn word_set(&self) -> VectorSet {
        let last = self.last_liked().map_or(&[][..], |last| last.vector);
        let sums = self.words().sums().map(|sum| (sum.terms(), sum.scale()));
        VectorSet::new([(last, 1.0)].into_iter().chain(sums))
    }

    /// The reader's own word model. There is none where there is a crowd, which tells more for less.
    pub fn personal(&self) -> Option<&Personal> {
        let Inputs { profile, context, .. } = self.inputs;
        if !self.inputs.has_personal_model {
            return None;
        }
        let own = profile.derived.personal.get_or_init(|| self.fit_personal(&profile.history).into());
        let with_context = || {
            if own.is_empty() {
                return self.fit_personal(context).into();
            }
            let mut model = own.clone();
            for feedback in context.iter().filter_map(|judgement| self.library.feedback(judgement)) {
                model.add_read(feedback.vector);
            }
            model
        };
        let model = if context.is_empty() { own } else { self.derived.personal.get_or_init(with_context) };
        Some(&**model).filter(|model| !model.is_empty())
    }

    pub fn habits(&self) -> &Habits {
        &self.summary.habits
    }

    /// The reader's windows, latest first, folded into the current model one by one.
    pub fn windows(&self, min_weight: f32) -> Vec<Window> {
        let Some(model) = &self.inputs.models.topics.model else { return Vec::new() };
        let drift = Drift::new(&self.inputs.settings.lda);
        let reads = self.feedback().rev().filter(|feedback| feedback.verdict.is_for());
        let reads =
            Vec::from_iter(reads.filter_map(|read| Some((drift.window_of(read.time), read.document?))));
        let mut windows: Vec<Window> = Vec::new();
        for window in reads.chunk_by(|a, b| a.0 == b.0) {
            let number = window[0].0;
            if windows.first().is_some_and(|latest| drift.weight(latest.number - number) < min_weight) {
                break;
            }
            let mix = model.of_window(window.iter().take(READS_A_WINDOW).map(|&(_, document)| document));
            windows.extend(mix.map(|mix| Window { number, mix }));
        }
        windows
    }

    /// The topic mix expected of the next window, at length one; empty if there is none.
    pub fn topic_interest(&self) -> &[f32] {
        let drift = Drift::new(&self.inputs.settings.lda);
        self.derived().topic_interest.get_or_init(|| drift.interest(&self.windows(MIN_WINDOW_WEIGHT)))
    }

    /// The history and then the context. It is whole only if the inputs were loaded with the whole history.
    pub fn feedback(&self) -> impl DoubleEndedIterator<Item = Feedback<'a>> {
        let (library, Inputs { profile, context, .. }) = (self.library, self.inputs);
        profile.history.iter().chain(context).filter_map(move |judgement| library.feedback(judgement))
    }

    fn derived(&self) -> &Derived {
        if self.inputs.context.is_empty() { &self.inputs.profile.derived } else { &self.derived }
    }

    fn fit_personal(&self, judgements: &[Judgement]) -> Personal {
        let feedback =
            Vec::from_iter(judgements.iter().filter_map(|judgement| self.library.feedback(judgement)));
        if feedback.iter().all(|each| each.vector.is_empty()) {
            return Personal::default();
        }
        Personal::fit(feedback.into_iter(), self.unmet().into_iter())
    }

    /// A sample of the articles that the reader could have met, and has not.
    fn unmet(&self) -> Vec<&'a Vector> {
        let Inputs { state, reader, viewer, .. } = self.inputs;
        let eligible = Eligible::visible_to(&state.corpus, viewer);
        let sample = eligible.newest_first().step_by(eligible.len() / UNMET_ARTICLES + 1);
        let unmet = sample.map(|slot| &state.corpus[slot]).filter(|document| {
            reader.interaction(document.key).is_none() && state.corpus.reveals(document, viewer, state.clock)
        });
        unmet.map(|document| &document.vector).filter(|vector| !vector.is_empty()).collect()
    }
}
