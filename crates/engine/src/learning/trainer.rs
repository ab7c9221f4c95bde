use std::collections::BTreeMap;

use newsvane_ranker::{Example, Ranker, Refit, Rng, Table};
use rand::SeedableRng;

use super::{MAX_OPEN_LISTS, Objective};
use crate::pipeline::features;
use crate::{ArticleKey, Settings};

/// The rankers with their examples, and the features of the lists that may yet become examples.
pub(crate) struct Trainer {
    reads: Ranker,
    clicks: Ranker,
    open_lists: BTreeMap<u64, ShownList>,
    rng: Rng,
}

pub(super) struct ShownList {
    pub shown: Vec<ArticleKey>,
    pub rows: Vec<f32>,
    pub candidates: Candidates,
}

/// What `blend` would have chosen from just before a list was shown.
pub(super) struct Candidates {
    pub articles: Vec<ArticleKey>,
    pub table: Table,
}

impl Trainer {
    pub fn new(settings: &Settings) -> Self {
        let ranker = Ranker::new(&features::all(), settings.ranker.clone(), settings.seed);
        Self {
            reads: ranker.clone(),
            clicks: ranker,
            open_lists: BTreeMap::new(),
            rng: Rng::seed_from_u64(settings.seed),
        }
    }

    pub fn ranker(&self, objective: Objective) -> &Ranker {
        match objective {
            Objective::Reads => &self.reads,
            Objective::Clicks => &self.clicks,
        }
    }

    pub fn ranker_mut(&mut self, objective: Objective) -> &mut Ranker {
        match objective {
            Objective::Reads => &mut self.reads,
            Objective::Clicks => &mut self.clicks,
        }
    }

    pub fn due_refit(&mut self) -> Option<(Objective, Refit)> {
        Objective::ALL
            .into_iter()
            .find_map(|objective| Some((objective, self.ranker_mut(objective).due_refit()?)))
    }

    pub(super) fn learn(&mut self, objective: Objective, table: &Table, is_chosen: impl Fn(usize) -> bool) {
        let scores = self.ranker(objective).network().score(table);
        if let Some(example) = Example::new(table, &scores, is_chosen, &mut self.rng) {
            self.ranker_mut(objective).learn(example);
        }
    }

    pub(super) fn open_list(&mut self, number: u64, list: ShownList) {
        self.open_lists.insert(number, list);
        // The outcome of one may have been dropped on the way here.
        if self.open_lists.len() > MAX_OPEN_LISTS + 1 {
            self.open_lists.pop_first();
        }
    }

    pub(super) fn extend_list(&mut self, number: u64, shown: &[ArticleKey], rows: &[f32]) {
        if let Some(list) = self.open_lists.get_mut(&number) {
            list.shown.extend(shown);
            list.rows.extend(rows);
        }
    }

    pub(super) fn close_list(&mut self, number: u64, clicked: &[ArticleKey]) {
        let Some(ShownList { shown, rows, candidates }) = self.open_lists.remove(&number) else { return };
        if !clicked.is_empty() {
            self.learn(Objective::Clicks, &Table::new(rows, features::WIDTH), |item| {
                clicked.contains(&shown[item])
            });
            self.learn(Objective::Reads, &candidates.table, |item| {
                clicked.contains(&candidates.articles[item])
            });
        }
    }
}
