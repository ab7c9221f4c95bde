use serde::{Deserialize, Serialize};

use crate::corpus::{Renumbering, Slot};

const LEADERS: usize = 400;

/// The most read articles at one time scale, best first. Stored counts only grow, so this stays exact.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Leaders(Vec<Slot>);

impl Leaders {
    pub fn iter(&self) -> impl Iterator<Item = Slot> {
        self.0.iter().copied()
    }

    /// Moves an article up after its count has grown.
    pub fn promote(&mut self, slot: Slot, count: impl Fn(Slot) -> f32) {
        let own = count(slot);
        if self.0.get(LEADERS - 1).is_some_and(|&last| count(last) > own) {
            return;
        }
        let mut position = slot.position_in(&self.0).unwrap_or_else(|| {
            self.0.truncate(LEADERS - 1);
            self.0.push(slot);
            self.0.len() - 1
        });
        while position > 0 && count(self.0[position - 1]) < own {
            self.0.swap(position - 1, position);
            position -= 1;
        }
    }

    pub fn renumber(&mut self, slots: &Renumbering) {
        self.0.retain_mut(|slot| slots.update(slot));
    }
}
