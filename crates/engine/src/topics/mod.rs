//! The topic model of the drift paper: LDA over windows of reading.

mod audience;
mod drift;
mod fit;
mod model;
mod neighbours;

pub(crate) use audience::Audience;
pub(crate) use drift::{Drift, Window};
pub(crate) use fit::TopicFit;
pub(crate) use model::{ArticleTopics, TopicModel};
use newsvane_records::Timestamp;
use serde::{Deserialize, Serialize};

use crate::math::HOUR;
use crate::readers::ReaderKey;
use crate::settings::Lda;

/// The current model, and when the next is due.
#[derive(Debug, Default, Serialize, Deserialize)]
pub(crate) struct Topics {
    pub model: Option<TopicModel>,
    fitted_at: Timestamp,
    /// Reads and articles from before the last fit, and since.
    fitted: usize,
    fresh: usize,
}

/// When a fit began, and the changes that it took in.
#[derive(Clone, Copy)]
pub(crate) struct Basis {
    time: Timestamp,
    fresh: usize,
}

impl Topics {
    pub fn note_changes(&mut self, changes: usize) {
        self.fresh += changes;
    }

    pub fn basis(&self, now: Timestamp) -> Basis {
        Basis { time: now, fresh: self.fresh }
    }

    pub fn note_fit(&mut self, Basis { time, fresh }: Basis) {
        (self.fitted, self.fresh) = (self.fitted + fresh, self.fresh.saturating_sub(fresh));
        self.fitted_at = time;
    }

    pub fn is_due(&self, now: Timestamp, settings: &Lda) -> bool {
        let is_old = now.seconds_since(self.fitted_at) >= settings.refit_hours * HOUR;
        // A quiet day is not worth a fit.
        let enough = if is_old { (self.fitted / 20).min(1_000) } else { self.fitted / 2 };
        self.fresh > enough
    }

    pub fn forget_reader(&mut self, key: ReaderKey) {
        if let Some(model) = &mut self.model {
            model.neighbours.forget(key);
        }
    }
}
