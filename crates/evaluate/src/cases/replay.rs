//! Asks an engine every case, in time order.

use newsvane_engine::{Method, Request, Settings};

use super::feeder::Feeder;
use super::judge::Judge;
use super::{Answers, Case, CaseStudy, Cases, Question};
use crate::log::ArticleNumber;
use crate::outcome::Results;

impl Cases<'_> {
    /// Scores `methods` on one engine, and then the `predictions` that were made elsewhere.
    pub fn replay(
        &self,
        settings: &Settings,
        methods: &[Method],
        predictions: &[&Answers],
        keep_answers: bool,
        progress: &(dyn Fn() + Sync),
    ) -> Results {
        let mut feeder = Feeder::new(self, settings, methods);
        let mut judges: Vec<_> =
            (0..methods.len() + predictions.len()).map(|_| Judge::new(self, keep_answers)).collect();
        let (ours, theirs) = judges.split_at_mut(methods.len());
        for (number, case) in self.cases.iter().enumerate() {
            feeder.advance_to(case);
            for (&method, judge) in methods.iter().zip(&mut *ours) {
                let (list, gathered) = self.ask(&feeder, method, case);
                judge.score(number, &list, gathered, &feeder.driver);
            }
            for (answers, judge) in predictions.iter().zip(&mut *theirs) {
                judge.score(number, &answers[number], None, &feeder.driver);
            }
            progress();
        }
        let study = self.studied.map(|number| CaseStudy::new(self, &self.cases[number], &feeder, methods[0]));
        Results { contenders: judges.into_iter().map(Judge::finish).collect(), study }
    }

    pub(super) fn request(&self, method: Method, case: &Case) -> Request {
        Request {
            reader: case.reader.map(|reader| self.log.reader_id(reader)),
            ..Request::new(method, case.time)
        }
    }

    /// A method's list, and under `next-read` whether the wanted article was among `blend`'s candidates.
    /// The other methods retrieve by their own scores, so they lose nothing there.
    pub(super) fn ask(
        &self,
        feeder: &Feeder,
        method: Method,
        case: &Case,
    ) -> (Vec<ArticleNumber>, Option<bool>) {
        let driver = &feeder.driver;
        let mut request = self.request(method, case);
        let Some(count) = self.question.count() else {
            let Ok(list) = driver.answers().rank(&request, &self.log.ids(&case.shown));
            return (driver.articles_of(&list), None);
        };
        request.count = count;
        request.filter.exclude = feeder.untold_reads(case.reader);
        let Ok(list) = driver.answers().recommend(&request);
        let list = driver.articles_of(&list);
        let wanted = case.wanted[0];
        let gathered =
            (method == Method::Blend && matches!(self.question, Question::NextRead { .. })).then(|| {
                list.contains(&wanted)
                    || driver.answers().retrieves(&request, &self.log.article(wanted).id) == Ok(true)
            });
        (list, gathered)
    }
}

impl Question {
    /// The length of the list to recommend, unless a given one is to be reordered.
    pub(super) fn count(&self) -> Option<usize> {
        match self {
            Self::NextRead { count } => Some(*count),
            Self::ShownList => None,
            Self::LastFive { depths } => depths.last().copied(),
        }
    }
}
