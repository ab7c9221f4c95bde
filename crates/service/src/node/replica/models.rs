//! One process fits an engine's models and saves its snapshots. The others adopt what that one publishes.

use std::collections::BTreeSet;
use std::mem;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::SeqCst;
use std::time::Instant;

use newsvane_engine::{Engine, Learning, Model, Pace, Variant};
use newsvane_store::Store;
use parking_lot::Mutex;

use super::Replica;
use super::names::{self, ModelNames};
use super::snapshot::read_model;
use crate::node::lookup::{Lookup, Reach};
use crate::{Clock, Error, Result};

/// A replica's part in fitting.
#[derive(Default)]
pub struct Modelling {
    /// It is undecided for an engine that has just been loaded, and after a failure.
    leads: Mutex<Option<bool>>,
    /// A node that leaves the fitting to another frees its examples.
    has_dropped_examples: AtomicBool,
    /// The names that have been published under since models were last adopted.
    announced: Mutex<BTreeSet<String>>,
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

    pub(super) fn has_examples(&self) -> bool {
        !self.has_dropped_examples.load(SeqCst)
    }

    pub(super) fn announce(&self, name: String) {
        self.announced.lock().insert(name);
    }

    pub(super) fn forget_announcements(&self) {
        self.announced.lock().clear();
    }

    pub(super) fn reconsider_duty(&self) {
        *self.leads.lock() = None;
    }
}

impl Replica {
    /// Fits and publishes the models that are due or, if that is another's duty, adopts what is new.
    pub fn tend_models(&self, store: &Store) -> Result<Turn> {
        let (leads, led) = (self.leads(store)?, *self.modelling.leads.lock());
        let memory = self.memory.load_full();
        let outcome = match self.clock {
            // Every node fits the same models, in step with the log.
            Clock::Log => Ok(Turn::default()),
            Clock::Wall if leads => self.lead(store, &memory.engine, led == Some(true)),
            Clock::Wall => Ok(self.defer(store, &memory.engine, led == Some(false))),
        };
        *self.modelling.leads.lock() = outcome.is_ok().then_some(leads);
        outcome
    }

    pub fn leads(&self, store: &Store) -> Result<bool> {
        let variants = self.variants.iter().map(|variant| (&variant.models, &variant.settings));
        Ok(store.leads(&names::of_duty(variants))?)
    }

    fn lead(&self, store: &Store, engine: &Engine, as_before: bool) -> Result<Turn> {
        let mut turn = Turn::default();
        if !as_before {
            if self.modelling.has_dropped_examples.swap(false, SeqCst) {
                self.restore_rankers(store, engine);
            }
            turn.adopted = self.adopt_announced(store, engine);
            self.set_learning(engine, Learning::ALL);
            tracing::info!("this node fits the models");
        }
        self.modelling.forget_announcements();
        for (named, variant) in self.variants.iter().zip(engine.variants()) {
            for model in Model::ALL {
                let began = Instant::now();
                let is_new = match model {
                    Model::Topics => variant.fit_topics_if_due(&engine.state()),
                    Model::Rankers => variant.fit_ranker_if_due(),
                };
                if is_new {
                    let seconds = began.elapsed().as_secs_f64();
                    tracing::info!(variant = named.name, model = model.name(), seconds, "fitted");
                    turn.fitted += 1;
                }
                // The duty may have passed on meanwhile.
                if (is_new || !as_before) && self.leads(store)? {
                    self.publish(store, &named.models, engine, variant, model)?;
                }
            }
        }
        Ok(turn)
    }

    fn publish(
        &self,
        store: &Store,
        names: &ModelNames,
        engine: &Engine,
        variant: &Variant,
        model: Model,
    ) -> Result<()> {
        let publish = |name, bytes: postcard::Result<Vec<u8>>| {
            Ok(store.publish(name, &bytes.map_err(Error::internal)?)?)
        };
        match model {
            Model::Rankers => {
                publish(&names.networks, postcard::to_stdvec(&variant.rankers().without_examples()))
            }
            Model::Topics => {
                // They hold readers and words, and either may have been erased during the fit.
                let _turn = store.saving_turn()?;
                self.catch_up(store)?;
                if self.memory().facts().wants_replay {
                    return Ok(());
                }
                publish(&names.topics, postcard::to_stdvec(&variant.topics().of_readers_in(&engine.state())))
            }
        }
    }

    fn defer(&self, store: &Store, engine: &Engine, as_before: bool) -> Turn {
        if !as_before {
            self.set_learning(engine, Learning::NONE);
            self.modelling.has_dropped_examples.store(true, SeqCst);
            engine.variants().iter().for_each(Variant::forget_examples);
            self.modelling.announced.lock().extend(self.stored_names());
            tracing::info!("another node fits the models");
        }
        Turn { fitted: 0, adopted: self.adopt_announced(store, engine) }
    }

    /// Counts the models adopted.
    fn adopt_announced(&self, store: &Store, engine: &Engine) -> u64 {
        let (announced, mut adopted) = (mem::take(&mut *self.modelling.announced.lock()), 0);
        for (named, variant) in self.variants.iter().zip(engine.variants()) {
            let ModelNames { topics, networks, .. } = &named.models;
            if announced.contains(topics)
                && let Some(topics) = read_model(store, topics)
            {
                variant.adopt_topics(topics);
                adopted += 1;
            }
            if announced.contains(networks)
                && let Some(rankers) = read_model(store, networks)
            {
                variant.adopt_rankers(rankers);
                adopted += 1;
            }
        }
        adopted
    }

    fn set_learning(&self, engine: &Engine, learning: Learning) {
        engine.write(&Lookup::new(Reach::Memory, self.clock), Pace::Aside).set_learning(learning);
    }
}
