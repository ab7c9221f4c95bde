//! `blend`'s two rankers, and the examples that they learn from.

mod allowance;
mod observe;

use std::collections::VecDeque;

use allowance::Allowance;
use newsvane_ranker::{Example, Ranker, Refit, Rng, Status, Table};
use observe::OpenList;
use rand::SeedableRng;
use serde::{Deserialize, Serialize};

use crate::pipeline::features;
use crate::readers::ReaderKey;
use crate::{Engine, Settings};

/// The two questions that a log can answer. Each has a ranker of its own, because being much read and
/// being chosen when seen are different things.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Lesson {
    /// Which of all the candidates is read next?
    Reads,
    /// Which of the articles on screen is chosen?
    Lists,
}

#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct Learning {
    reads: Ranker,
    lists: Ranker,
    #[serde(skip)]
    open_lists: VecDeque<OpenList>,
    read_allowance: Allowance,
    list_allowance: Allowance,
    rng: Rng,
}

/// How far `blend`'s rankers have come.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct RankerView {
    /// The ranker that learns which candidate is read next.
    pub reads: Status,
    /// The ranker that learns which article of a shown list is chosen.
    pub lists: Status,
}

impl Learning {
    pub fn new(settings: &Settings) -> Self {
        let ranker = Ranker::new(&features::formula(), settings.ranker.clone(), settings.seed);
        let allowance = Allowance::new(settings.blend.examples_per_hour);
        Self {
            reads: ranker.clone(),
            lists: ranker,
            open_lists: VecDeque::new(),
            read_allowance: allowance.clone(),
            list_allowance: allowance,
            rng: Rng::seed_from_u64(settings.seed),
        }
    }

    pub fn ranker(&self, lesson: Lesson) -> &Ranker {
        match lesson {
            Lesson::Reads => &self.reads,
            Lesson::Lists => &self.lists,
        }
    }

    pub fn ranker_mut(&mut self, lesson: Lesson) -> &mut Ranker {
        match lesson {
            Lesson::Reads => &mut self.reads,
            Lesson::Lists => &mut self.lists,
        }
    }

    pub fn due_refit(&mut self) -> Option<(Lesson, Refit)> {
        [Lesson::Lists, Lesson::Reads]
            .into_iter()
            .find_map(|lesson| Some((lesson, self.ranker_mut(lesson).due_refit()?)))
    }

    pub fn forget_reader(&mut self, key: ReaderKey) {
        self.open_lists.retain(|list| list.reader != Some(key));
    }

    fn learn(&mut self, lesson: Lesson, table: &Table, is_chosen: impl Fn(usize) -> bool) {
        let scores = self.ranker(lesson).network().score(table);
        if let Some(example) = Example::new(table, &scores, is_chosen, &mut self.rng) {
            self.ranker_mut(lesson).learn(example);
        }
    }
}

impl Engine {
    /// How far `blend`'s rankers have come.
    pub fn rankers(&self) -> RankerView {
        RankerView { reads: self.learning.reads.status(), lists: self.learning.lists.status() }
    }
}
