//! How much of a page each source and each interest has had.

use foldhash::HashMap;
use newsvane_text::Term;

use super::Query;
use super::score::Scored;
use crate::catalogue::Slot;

/// What each item already on the page costs another from the same source, in log-odds.
const SAME_SOURCE: f32 = 0.25;
/// The same for an interest, once it has had its due.
const SAME_INTEREST: f32 = 0.1;
const DUE_OF_AN_INTEREST: u32 = 3;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Kind {
    Source(Term),
    Interest(usize),
}

pub(super) struct Kinds<'q, 'a> {
    query: &'q Query<'a>,
    slots: &'q [Slot],
    /// For each candidate that has been looked at, the places of its source and its interest in `taken`.
    places: Vec<Option<[Option<usize>; 2]>>,
    numbers: HashMap<Kind, usize>,
    taken: Vec<u32>,
}

impl<'q, 'a> Kinds<'q, 'a> {
    pub fn new(query: &'q Query<'a>, scored: &'q Scored<'_>) -> Self {
        let (slots, (numbers, taken)) = (scored.slots.as_slice(), Default::default());
        Self { query, slots, places: vec![None; slots.len()], numbers, taken }
    }

    /// What a candidate loses to those of its kinds that have been taken.
    #[inline]
    pub fn cost(&mut self, candidate: usize) -> f32 {
        let [of_source, of_interest] =
            self.places(candidate).map(|place| place.map_or(0, |place| self.taken[place]));
        SAME_SOURCE * of_source as f32
            + SAME_INTEREST * (of_interest + 1).saturating_sub(DUE_OF_AN_INTEREST) as f32
    }

    pub fn take(&mut self, candidate: usize) {
        self.places(candidate).into_iter().flatten().for_each(|place| self.taken[place] += 1);
    }

    #[inline]
    fn places(&mut self, candidate: usize) -> [Option<usize>; 2] {
        self.places[candidate].unwrap_or_else(|| self.look_at(candidate))
    }

    fn look_at(&mut self, candidate: usize) -> [Option<usize>; 2] {
        let (entry, t_min) =
            (&self.query.catalogue[self.slots[candidate]], self.query.engine.settings.mtt.t_min);
        let interest =
            self.query.taste.interests().best_match(&entry.vector).filter(|best| best.cosine >= t_min);
        let kinds = [entry.source.map(Kind::Source), interest.map(|best| Kind::Interest(best.place))];
        let places = kinds.map(|kind| {
            let next = self.numbers.len();
            kind.map(|kind| *self.numbers.entry(kind).or_insert(next))
        });
        self.taken.resize(self.numbers.len(), 0);
        *self.places[candidate].insert(places)
    }
}
