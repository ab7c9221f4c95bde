//! The corpus as vectors of meaning.

use std::sync::Arc;

use fearless_simd::{Level, dispatch};

use super::{Corpus, Document, Slot};
use crate::math::best;
use crate::meaning::{Direction, Meaning, Sketch};

/// For each article that is wanted, this many of those with the closest sketches are compared in full.
const SHORTLIST: usize = 3;
/// Sketches that are no more alike than this are so by chance.
const CHANCE: f32 = 0.05;
/// Few articles on different subjects have a higher cosine.
const UNRELATED: f32 = 0.25;
/// An article's neighbours are looked for among this many of the latest.
const NEIGHBOURHOOD: usize = 2000;

impl Corpus {
    /// Up to `most` articles with their cosines, the closest first, from among the `depth` latest that are admitted.
    pub fn nearest(
        &self,
        to: &Direction,
        most: usize,
        depth: usize,
        admits: impl Fn(Slot) -> bool,
    ) -> Vec<(Slot, f32)> {
        dispatch!(Level::new(), _simd => self.scan(to, most, depth, admits))
    }

    /// Up to `most` live articles that mean much the same as one, itself among them, the closest first.
    pub fn neighbours(&self, slot: Slot, most: usize) -> Vec<(Slot, f32)> {
        self.direction(slot).map_or(Vec::new(), |to| self.nearest(&to, most, NEIGHBOURHOOD, |_| true))
    }

    /// An article's meaning, made ready to be compared with many.
    pub fn direction(&self, slot: Slot) -> Option<Direction> {
        self.space.direction_of(self[slot].meaning.as_ref()?)
    }

    /// The cosine between two articles' meanings, if both have one.
    pub fn closeness(&self, a: &Document, b: &Document) -> Option<f32> {
        Some(self.space.cosine(a.meaning.as_ref()?, b.meaning.as_ref()?))
    }

    /// How alike two articles are, on the scale of the cosine between their words. Meaning adds to that where it is
    /// closer than chance.
    pub fn likeness(&self, a: &Document, b: &Document) -> f32 {
        let by_meaning = self.closeness(a, b).map_or(0.0, |cosine| (cosine - UNRELATED).max(0.0));
        a.vector.cosine(&b.vector) + by_meaning
    }

    /// Gives a live article a vector, or takes it away.
    pub(super) fn set_meaning(&mut self, slot: Slot, meaning: Option<&Meaning>) {
        meaning.into_iter().for_each(|meaning| self.space.count(meaning));
        self.set_placed(slot, meaning.and_then(|meaning| self.space.place(meaning)));
    }

    /// Takes the mean again, and relates every vector to it.
    pub(super) fn renew_space(&mut self) {
        let documents = self.documents.iter().flatten();
        self.space.renew(documents.filter_map(|document| document.meaning.as_deref()));
        for slot in (0..self.len()).map(Slot::at) {
            if let Some(meaning) = self.get(slot).and_then(|document| document.meaning.as_ref()) {
                self.set_placed(slot, self.space.place(meaning));
            }
        }
    }

    fn set_placed(&mut self, slot: Slot, meaning: Option<Arc<Meaning>>) {
        // A site with no vectors holds no sketches.
        if meaning.is_some() || self.sketches.get(slot.index()).is_some() {
            *self.sketches.get_mut(slot.index()) =
                meaning.as_ref().map_or(Sketch::default(), |placed| placed.sketch);
        }
        if let Some(document) = self.get_mut(slot) {
            document.meaning = meaning;
        }
    }

    #[inline(always)]
    fn scan(
        &self,
        to: &Direction,
        most: usize,
        depth: usize,
        admits: impl Fn(Slot) -> bool,
    ) -> Vec<(Slot, f32)> {
        let (mut alike, mut left) = (Vec::new(), depth);
        'scan: for (start, page) in self.sketches.pages().rev() {
            for (offset, &sketch) in page.iter().enumerate().rev() {
                let slot = Slot::at(start + offset);
                if sketch.is_blank() || !admits(slot) {
                    continue;
                }
                let likeness = to.sketch.likeness(sketch);
                if likeness > CHANCE {
                    alike.push((slot, likeness));
                }
                left -= 1;
                if left == 0 {
                    break 'scan;
                }
            }
        }
        let mut shortlist = best(alike, most.saturating_mul(SHORTLIST));
        for (slot, score) in &mut shortlist {
            *score = self[*slot].meaning.as_ref().map_or(0.0, |meaning| to.cosine(meaning));
        }
        best(shortlist, most)
    }
}
