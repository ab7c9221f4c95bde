//! Which articles are read after, before and with each article.

use newsvane_records::Timestamp;
use serde::{Deserialize, Serialize};

use super::decay::product;
use super::links::Links;
use crate::corpus::{Renumbering, Slot};

/// The channels of [`CoVisitation::adjacent`]: what is counted, and how fast it fades.
pub(crate) mod adjacent {
    pub const NEXT_NOW: usize = 0;
    pub const NEXT_EVER: usize = 2;
    /// Weights that sum what is read next, at all three rates.
    pub const NEXT: [f32; 4] = [1.0, 1.0, 1.0, 0.0];
    /// Weights that sum what is read next at the two slower rates, and what is read just before.
    pub const EITHER_SIDE: [f32; 4] = [0.0, 1.0, 1.0, 1.0];
}

/// The channels of [`CoVisitation::together`].
pub(crate) mod together {
    pub const EVER: usize = 1;
    /// Weights that sum both rates.
    pub const BOTH: [f32; 2] = [1.0, 1.0];
}

/// The channels' half-lives, as multiples of `trending`'s: now, today and ever.
const NOW: f32 = 0.5;
const TODAY: f32 = 6.0;
const EVER: f32 = 168.0;

/// Most pairs of articles are only ever read together, so the two kinds of link are kept apart.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct CoVisitation {
    /// Read next within a session, at three rates, and read just before.
    pub adjacent: Links<4, 128>,
    /// Read within a few reads of each other, at two rates.
    pub together: Links<2, 192>,
}

impl CoVisitation {
    pub(super) fn new(half_life: f32) -> Self {
        Self {
            adjacent: Links::new(
                [NOW, TODAY, EVER, EVER].map(|multiple| multiple * half_life),
                adjacent::EITHER_SIDE,
            ),
            together: Links::new([TODAY, EVER].map(|multiple| multiple * half_life), together::BOTH),
        }
    }

    /// Links a read to the one that it followed on from.
    pub(super) fn count_next(&mut self, earlier: Slot, later: Slot, time: Timestamp, weight: f32) {
        let weights = self.adjacent.weights(time).map(|each| each * weight);
        self.adjacent.add(earlier, later, product(&adjacent::NEXT, &weights));
        self.adjacent.add(later, earlier, product(&[0.0, 0.0, 0.0, 1.0], &weights));
    }

    /// Links a read to its reader's reads before it, latest first. One that has no slot only counts as a step.
    pub(super) fn count_together(
        &mut self,
        earlier: &[Option<Slot>],
        later: Slot,
        time: Timestamp,
        weight: f32,
    ) {
        let weights = self.together.weights(time);
        for (steps, earlier) in earlier.iter().enumerate() {
            let Some(earlier) = *earlier else { continue };
            let added = weights.map(|each| each * weight / (1.0 + steps as f32).sqrt());
            self.together.add(earlier, later, added);
            self.together.add(later, earlier, added);
        }
    }

    pub(super) fn renumber(&mut self, slots: &Renumbering) {
        self.adjacent.renumber(slots);
        self.together.renumber(slots);
    }
}
