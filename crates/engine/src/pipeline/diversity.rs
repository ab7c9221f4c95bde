//! How much of a page each source and each interest has had.

use foldhash::HashMap;
use newsvane_text::Term;

use super::Query;
use super::score::Scored;
use crate::corpus::Slot;

/// What each item already on the page costs another from the same source, in log-odds.
const SAME_SOURCE: f32 = 0.25;
/// The same for an interest, once it has had its due.
const SAME_INTEREST: f32 = 0.1;
const DUE_OF_AN_INTEREST: u32 = 3;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Group {
    Source(Term),
    Interest(usize),
}

pub(super) struct DiversityPenalty<'q, 'a> {
    query: &'q Query<'a>,
    slots: &'q [Slot],
    /// For each candidate that has been looked at, the numbers of its source and its interest.
    groups: Vec<Option<[Option<usize>; 2]>>,
    numbers: HashMap<Group, usize>,
    /// By number, the items that a group has on the page.
    taken: Vec<u32>,
}

impl<'q, 'a> DiversityPenalty<'q, 'a> {
    pub fn new(query: &'q Query<'a>, scored: &'q Scored<'_>) -> Self {
        let slots = scored.slots.as_slice();
        Self { query, slots, groups: vec![None; slots.len()], numbers: HashMap::default(), taken: Vec::new() }
    }

    /// What a candidate loses to the items from its source and its interest that have been taken.
    #[inline]
    pub fn of(&mut self, candidate: usize) -> f32 {
        let [of_source, of_interest] =
            self.groups(candidate).map(|group| group.map_or(0, |group| self.taken[group]));
        SAME_SOURCE * of_source as f32
            + SAME_INTEREST * (of_interest + 1).saturating_sub(DUE_OF_AN_INTEREST) as f32
    }

    pub fn take(&mut self, candidate: usize) {
        self.groups(candidate).into_iter().flatten().for_each(|group| self.taken[group] += 1);
    }

    #[inline]
    fn groups(&mut self, candidate: usize) -> [Option<usize>; 2] {
        self.groups[candidate].unwrap_or_else(|| self.look_at(candidate))
    }

    fn look_at(&mut self, candidate: usize) -> [Option<usize>; 2] {
        let document = &self.query.corpus[self.slots[candidate]];
        let best = self.query.persona.interests().best_match(&document.vector);
        let interest = best.filter(|best| best.cosine >= self.query.settings.mtt.t_min);
        let groups =
            [document.source.map(Group::Source), interest.map(|best| Group::Interest(best.interest))];
        let numbers = groups.map(|group| {
            let next = self.numbers.len();
            group.map(|group| *self.numbers.entry(group).or_insert(next))
        });
        self.taken.resize(self.numbers.len(), 0);
        *self.groups[candidate].insert(numbers)
    }
}
