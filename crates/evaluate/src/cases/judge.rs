//! Scores one contender's answers.

use super::{Answers, Case, Cases, Question};
use crate::driver::Driver;
use crate::log::ArticleNumber;
use crate::metrics::Hits;
use crate::scores::{Measure, Metric, Scores, Slice};

/// A reordered list always holds the same articles, so only its top is described.
const SHOWN_TOP: usize = 5;

/// Diversity and age are taken over about this many lists, since diversity costs more than a list does.
const DESCRIBED_LISTS: usize = 2000;

impl Question {
    /// The metric by which contenders are ranked.
    pub(super) fn headline(&self) -> Metric {
        match self {
            Self::NextRead { count } => Measure::Hit.at(*count),
            Self::ShownList => Measure::Auc.into(),
            Self::LastFive { depths } => Measure::Precision.at(depths[0]),
        }
    }

    /// Hands `record` each measure of how well `list` answers `case`.
    fn measure(&self, case: &Case, list: &[ArticleNumber], mut record: impl FnMut(Metric, f64)) {
        let hits = Hits::new(list, &case.wanted);
        match *self {
            Self::NextRead { count } => {
                record(Measure::Hit.at(count), hits.hit(count));
                record(Measure::Mrr.at(count), hits.reciprocal_rank(count));
                record(Measure::Ndcg.at(count), hits.ndcg(count));
                if !case.is_first_read {
                    record(Measure::HitWithoutFirstReads.at(count), hits.hit(count));
                }
            }
            Self::ShownList => {
                record(Measure::Auc.into(), hits.auc());
                record(Measure::Mrr.into(), hits.reciprocal_rank(list.len()));
                [5, 10].into_iter().for_each(|depth| record(Measure::Ndcg.at(depth), hits.ndcg(depth)));
            }
            Self::LastFive { ref depths } => {
                for &depth in depths {
                    record(Measure::Precision.at(depth), hits.precision(depth));
                    record(Measure::Recall.at(depth), hits.recall(depth));
                }
            }
        }
    }
}

pub(super) struct Judge<'a> {
    cases: &'a Cases<'a>,
    scores: Scores,
    answers: Option<Answers>,
    /// Whether each article has been at the top of some list.
    offered: Vec<bool>,
}

impl<'a> Judge<'a> {
    pub fn new(cases: &'a Cases<'a>, keep_answers: bool) -> Self {
        let offered = vec![false; cases.log.articles.len()];
        Self { cases, scores: Scores::default(), answers: keep_answers.then(Vec::new), offered }
    }

    /// Scores the answer to the case with this number. `gathered` is whether the method considered the
    /// wanted article at all.
    pub fn score(&mut self, number: usize, list: &[ArticleNumber], gathered: Option<bool>, driver: &Driver) {
        let Cases { log, question, cases, .. } = self.cases;
        let case = &cases[number];
        // A visitor who is not tracked is a cluster of one.
        let cluster = case.reader.map_or(log.reader_count() + number, |reader| reader.index());
        let headline = question.headline();
        question.measure(case, list, |metric, value| {
            self.scores.add(metric, Slice::All, cluster, Some(value));
            if metric == headline {
                self.scores.add(metric, Slice::of_history(case.history), cluster, Some(value));
            }
        });
        self.scores.add(Measure::Gathered, Slice::All, cluster, gathered.map(f64::from));

        let top = &list[..headline.depth.unwrap_or(SHOWN_TOP).min(list.len())];
        top.iter().for_each(|&article| self.offered[article as usize] = true);
        if number.is_multiple_of(cases.len().div_ceil(DESCRIBED_LISTS)) {
            self.scores.add(Measure::Diversity, Slice::All, cluster, self.diversity(top, driver));
            if !matches!(question, Question::LastFive { .. }) {
                self.scores.add(Measure::AgeHours, Slice::All, cluster, median_age_hours(top, case, driver));
            }
        }
        if let Some(answers) = &mut self.answers {
            answers.push(list.to_vec());
        }
    }

    /// One minus the mean cosine between the texts of two of the articles.
    fn diversity(&self, top: &[ArticleNumber], driver: &Driver) -> Option<f64> {
        let ids = self.cases.log.ids(top);
        let pairs = ids.iter().enumerate().flat_map(|(at, a)| ids[..at].iter().map(move |b| (a, b)));
        let state = driver.engine.state();
        let cosines =
            Vec::from_iter(pairs.filter_map(|(a, b)| state.similarity(a.fingerprint(), b.fingerprint())));
        (!cosines.is_empty()).then(|| 1.0 - f64::from(cosines.iter().sum::<f32>()) / cosines.len() as f64)
    }

    pub fn finish(mut self) -> (Scores, Answers) {
        let coverage =
            self.offered.iter().filter(|&&offered| offered).count() as f64 / self.offered.len() as f64;
        self.scores.add(Measure::Coverage, Slice::All, 0, Some(coverage));
        (self.scores, self.answers.unwrap_or_default())
    }
}

fn median_age_hours(top: &[ArticleNumber], case: &Case, driver: &Driver) -> Option<f64> {
    let mut dates: Vec<_> = top.iter().filter_map(|&article| driver.date(article)).collect();
    dates.sort_unstable();
    let age = |place: usize| dates.get(place).map(|&date| case.time.seconds_since(date) / 3600.0);
    Some(age(dates.len() / 2)?.midpoint(age((dates.len() - 1) / 2)?))
}
