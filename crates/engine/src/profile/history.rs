//! The verdicts that a profile is folded from.

use newsvane_records::Timestamp;
use newsvane_text::Vector;

use super::subjects::{Followed, Subjects};
use crate::archive::Documents;
use crate::corpus::{ArticleKey, Corpus, Document};
use crate::meaning::Meaning;
use crate::readers::{Reader, Verdict};

/// One entry of a history.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Judgement {
    pub about: About,
    pub time: Timestamp,
    pub verdict: Verdict,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum About {
    Article(ArticleKey),
    /// By its position among those that the reader follows.
    Subject(usize),
}

/// A judgement with what it is about.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Feedback<'a> {
    /// A followed subject has none.
    pub document: Option<&'a Document>,
    pub vector: &'a Vector,
    pub meaning: Option<&'a Meaning>,
    pub time: Timestamp,
    pub verdict: Verdict,
}

/// Finds what judgements are about.
#[derive(Clone, Copy)]
pub(crate) struct Library<'a> {
    pub corpus: &'a Corpus,
    pub archived: &'a Documents,
    pub subjects: &'a Subjects,
}

impl Judgement {
    pub fn article(&self) -> Option<ArticleKey> {
        match self.about {
            About::Article(article) => Some(article),
            About::Subject(_) => None,
        }
    }
}

impl<'a> Library<'a> {
    pub fn document(self, article: ArticleKey) -> Option<&'a Document> {
        self.corpus.find(article).or_else(|| Some(self.archived.get(&article)?))
    }

    /// There is none if the article is unknown, or the reader has disowned what it is about.
    pub fn feedback(self, &Judgement { about, time, verdict }: &Judgement) -> Option<Feedback<'a>> {
        let (document, vector, meaning) = match about {
            About::Article(article) => {
                self.document(article).map(|found| (Some(found), &found.vector, &found.meaning))?
            }
            About::Subject(position) => {
                self.subjects.followed.get(position).map(|it| (None, &it.vector, &it.meaning))?
            }
        };
        let feedback = Feedback { document, vector, meaning: meaning.as_deref(), time, verdict };
        (!self.subjects.disowns(&feedback)).then_some(feedback)
    }
}

/// A reader's latest verdicts and the subjects that they follow, oldest first.
///
/// Skips have a budget of their own, so that scrolling never pushes out a read or an opinion.
pub(super) fn history(reader: &Reader, subjects: &Subjects, budget: usize) -> Vec<Judgement> {
    let judgements = reader.interactions().iter().filter_map(|interaction| {
        let about = About::Article(interaction.article);
        Some(Judgement { about, time: interaction.judged_at, verdict: interaction.verdict()? })
    });
    let (mut skips, mut history): (Vec<_>, Vec<_>) =
        judgements.partition(|each| each.verdict == Verdict::Skipped);
    keep_latest(&mut history, budget);
    keep_latest(&mut skips, budget.div_ceil(2));
    history.append(&mut skips);
    for (position, &Followed { time, .. }) in subjects.followed.iter().enumerate() {
        history.push(Judgement { about: About::Subject(position), time, verdict: Verdict::Found });
    }
    history.sort_unstable_by_key(order);
    history
}

/// Keeps from `budget` to a quarter more. The start then moves only now and then, and between those times a
/// profile that is kept up event by event is exactly the one that a load would give.
fn keep_latest(judgements: &mut Vec<Judgement>, budget: usize) {
    let step = budget.div_ceil(4);
    let excess = judgements.len().saturating_sub(budget) / step * step;
    if excess > 0 {
        judgements.select_nth_unstable_by_key(excess, order);
        judgements.drain(..excess);
    }
}

fn order(judgement: &Judgement) -> (Timestamp, bool, About) {
    (judgement.time, judgement.verdict.is_for(), judgement.about)
}

#[cfg(test)]
pub(super) mod tests {
    use newsvane_text::Term;

    use super::*;

    /// A unit vector from text such as `oil:3 gas:4`.
    pub fn vector(weights: &str) -> Vector {
        let weight = |text: &str| {
            let (stem, weight) = text.split_once(':').unwrap_or((text, "1"));
            (Term::of(stem), weight.parse().unwrap())
        };
        Vector::of_heaviest(weights.split(' ').map(weight).collect(), usize::MAX)
    }

    pub fn on_day(vector: &Vector, day: i64, verdict: Verdict) -> Feedback<'_> {
        Feedback {
            document: None,
            vector,
            meaning: None,
            time: Timestamp::from_seconds(day * 86_400),
            verdict,
        }
    }

    #[track_caller]
    pub fn assert_near(got: f32, expected: f32) {
        assert!((got - expected).abs() < 1e-5, "{got} is not {expected}");
    }
}
