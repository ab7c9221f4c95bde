//! The topic model of the drift paper: LDA over windows of reading.

mod drift;
mod fit;
mod model;
mod neighbours;

use std::sync::Arc;

pub(crate) use drift::{Drift, Window};
use fit::TopicFit;
use foldhash::HashSet;
pub(crate) use model::TopicModel;
use neighbours::Neighbours;
use newsvane_records::Timestamp;
use serde::{Deserialize, Serialize};

use crate::math::HOUR;
use crate::settings::Lda;
use crate::{ReaderKey, Settings, State};

/// A topic model, the readers whose windows it was fitted on, and when that was.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Topics {
    pub(crate) model: Option<Arc<TopicModel>>,
    pub(crate) neighbours: Arc<Neighbours>,
    fitted_at: Timestamp,
    /// The state's intake at that time.
    pub(crate) intake: usize,
}

impl Topics {
    /// The version of its serialised form.
    pub const FORMAT: u32 = 1;

    /// The same topics with only those readers whose reads a state still has, which is how they are stored.
    ///
    /// A fit that was under way when a reader was erased, here or on another node, still has that reader.
    pub fn of_readers_in(mut self, state: &State) -> Self {
        let readers = HashSet::from_iter(state.crowd.reads.iter().map(|read| read.reader));
        Arc::make_mut(&mut self.neighbours).retain(|reader| readers.contains(&reader));
        self
    }

    pub(crate) fn is_due(&self, state: &State, settings: &Lda) -> bool {
        let is_old = state.clock.seconds_since(self.fitted_at) >= settings.refit_hours * HOUR;
        // A quiet day is not worth a fit.
        let enough = if is_old { (self.intake / 20).min(1_000) } else { self.intake / 2 };
        // The model may be from a state that had replayed more of the log.
        state.intake.abs_diff(self.intake) > enough
    }

    /// With nothing to fit on, the model stays as it is.
    pub(crate) fn refitted(self, state: &State, settings: &Settings) -> Self {
        let unchanged = Self { fitted_at: state.clock, intake: state.intake, ..self };
        match TopicFit::new(state, settings).run() {
            Some((model, neighbours)) => {
                Self { model: Some(model.into()), neighbours: neighbours.into(), ..unchanged }
            }
            None => unchanged,
        }
    }

    pub(crate) fn without(&self, reader: ReaderKey) -> Self {
        let mut topics = self.clone();
        if topics.neighbours.has(reader) {
            Arc::make_mut(&mut topics.neighbours).retain(|other| other != reader);
        }
        topics
    }
}
