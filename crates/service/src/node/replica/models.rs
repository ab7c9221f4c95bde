//! One process fits an engine's models and saves its snapshots. The others adopt what that one publishes.

use std::collections::BTreeSet;
use std::time::Instant;

use newsvane_engine::{Engine, Job, Model};
use newsvane_store::Store;
use parking_lot::Mutex;

use super::Replica;
use crate::{Clock, Error, Result};

/// A replica's part in fitting.
#[derive(Default)]
pub struct Modelling {
    /// It is undecided for state that has just been loaded, and after a failure.
    leads: Mutex<Option<bool>>,
    /// The models that have been published since they were last adopted.
    announced: Mutex<BTreeSet<Model>>,
}

/// What a turn of modelling did.
#[derive(Clone, Copy, Default)]
pub struct Turn {
    pub fitted: u64,
    pub adopted: u64,
}

impl Modelling {
    pub fn leads(&self) -> bool {
        *self.leads.lock() == Some(true)
    }

    /// For state that is about to replace the replica's.
    pub(super) fn reset(&self) {
        *self.leads.lock() = None;
        self.announced.lock().clear();
    }
}

impl Replica {
    /// Fits and publishes the next model that is due or, if that is another's duty, adopts what is new.
    pub fn tend_models(&self, store: &Store) -> Result<Turn> {
        let (leads, led) = (self.leads(store)?, *self.modelling.leads.lock());
        let outcome = match self.memory.clock {
            // Every node fits the same models, in step with the log.
            Clock::Log => Ok(Turn::default()),
            Clock::Wall if leads => self.lead(store, led == Some(true)),
            Clock::Wall => self.defer(store, led == Some(false)),
        };
        *self.modelling.leads.lock() = outcome.is_ok().then_some(leads);
        outcome
    }

    /// Nodes of another build or other settings can use nothing of this one's, so they have their own leader.
    pub fn leads(&self, store: &Store) -> Result<bool> {
        Ok(store.leads(&format!("{}-{}", self.name, &self.maker()?.to_hex()[..8]))?)
    }

    fn lead(&self, store: &Store, as_before: bool) -> Result<Turn> {
        let mut turn = Turn::default();
        if !as_before {
            turn.adopted = self.adopt_announced(store)?;
            self.change_engine(|engine| engine.set_learning(true));
            Model::ALL.into_iter().try_for_each(|model| self.publish(store, model))?;
            tracing::info!(engine = self.name, "this node fits the models");
        }
        self.modelling.announced.lock().clear();
        if let Some(job) = self.due_job() {
            let (model, began) = (job.model(), Instant::now());
            let fitted = job.run();
            self.change_engine(|engine| engine.install(fitted));
            let seconds = began.elapsed().as_secs_f64();
            tracing::info!(engine = self.name, model = model.name(), seconds, "fitted");
            turn.fitted = 1;
            // The duty may have passed on meanwhile.
            if self.leads(store)? {
                self.publish(store, model)?;
            }
        }
        Ok(turn)
    }

    fn due_job(&self) -> Option<Job> {
        // With no writer queueing for the engine, lists go on while the corpus is gathered.
        let _position = self.position.lock();
        let topics = self.memory.engine.read().due_topics();
        topics.or_else(|| self.memory.change(Engine::due_ranker))
    }

    fn defer(&self, store: &Store, as_before: bool) -> Result<Turn> {
        if !as_before {
            self.change_engine(Engine::leave_fitting);
            self.modelling.announced.lock().extend(Model::ALL);
            tracing::info!(engine = self.name, "another node fits the models");
        }
        Ok(Turn { fitted: 0, adopted: self.adopt_announced(store)? })
    }

    fn publish(&self, store: &Store, model: Model) -> Result<()> {
        let maker = self.maker()?.as_bytes().to_vec();
        let bytes = postcard::to_extend(&self.memory.engine.read().publish(model), maker);
        Ok(store.publish(&self.name_of(model), &bytes.map_err(Error::internal)?)?)
    }

    pub(super) fn note_published(&self, name: &str) {
        let named = Model::ALL.into_iter().find(|&model| self.name_of(model) == name);
        self.modelling.announced.lock().extend(named);
    }

    /// Counts the models adopted.
    pub(super) fn adopt_announced(&self, store: &Store) -> Result<u64> {
        let (mut adopted, maker) = (0, self.maker()?);
        for model in Model::ALL.into_iter().filter(|model| self.modelling.announced.lock().remove(model)) {
            let bytes = match store.published(&self.name_of(model)) {
                Err(error @ newsvane_store::Error::Damaged(_)) => {
                    tracing::warn!(engine = self.name, %error, "a published model cannot be used");
                    continue;
                }
                found => found.inspect_err(|_| self.note_published(&self.name_of(model)))?,
            };
            if let Some(bytes) = bytes.as_deref().and_then(|bytes| bytes.strip_prefix(maker.as_bytes())) {
                let published = postcard::from_bytes(bytes).map_err(Error::internal)?;
                self.change_engine(|engine| engine.adopt(published));
                adopted += 1;
            }
        }
        Ok(adopted)
    }

    fn name_of(&self, model: Model) -> String {
        format!("{}.{}", self.name, model.name())
    }

    fn change_engine<T>(&self, change: impl FnOnce(&mut Engine) -> T) -> T {
        let _position = self.position.lock();
        self.memory.change(change)
    }
}
