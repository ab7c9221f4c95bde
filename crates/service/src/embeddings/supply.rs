//! How this node comes by its model: as it starts, or by a download that an admin asks for.

use std::panic::{self, AssertUnwindSafe};
use std::sync::Arc;
use std::thread;

use newsvane_encoder::{self as encoder, Cache, DEFAULT_MODEL, DEFAULT_MODEL_BYTES, Hub, Name, Progress};
use parking_lot::Mutex;

use super::Embeddings;
use crate::node::Model;
use crate::{Admin, Error, Result};

/// Where this node stands with its sentence model.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum ModelState {
    /// It was told to use none.
    Off,
    /// The default model can be downloaded.
    Offered {
        /// About how large it is.
        bytes: u64,
        /// Why it could not be fetched or loaded, if that has been tried.
        failure: Option<String>,
    },
    /// It is being downloaded, or loaded.
    Fetching {
        /// The bytes that are on disk.
        done: u64,
        /// All of them.
        total: u64,
    },
    /// The model of this name, or in this folder, is loaded.
    Loaded(String),
}

pub(super) struct Supply {
    /// Only a server's choice may replace the model that the store has.
    pub is_servers: bool,
    cache: Cache,
    state: Mutex<ModelState>,
}

impl Embeddings {
    /// Loads a model, if it is there, for a command that ends. Call this or the next once, before the service is loaded.
    pub fn use_model(&self, _: &Admin, choice: &encoder::Model, cache: Cache) -> Result<()> {
        self.choose(choice, cache, false)
    }

    /// The same for a server, whose model takes the place of any other in the store.
    pub fn serve_model(&self, _: &Admin, choice: &encoder::Model, cache: Cache) -> Result<()> {
        self.choose(choice, cache, true)
    }

    /// It does no I/O.
    pub fn model_state(&self, _: &Admin) -> ModelState {
        self.supply.get().map_or(ModelState::Off, |supply| supply.state.lock().clone())
    }

    /// Starts to download the default model if that is on offer, and uses it once it is there.
    pub fn fetch_model(self: &Arc<Self>, _: &Admin) {
        if self.begin_fetching(|_| true) {
            let this = self.clone();
            thread::spawn(move || {
                this.obtain(|Supply { cache, state, .. }| {
                    let report =
                        |Progress { done, total }| *state.lock() = ModelState::Fetching { done, total };
                    cache.fetch(&Hub::from_env()?, &Name::default(), report).map(drop)
                });
            });
        }
    }

    /// Loads the default model if it has been fetched by other means, unless loading it has failed.
    pub(super) fn look_for_model(&self) {
        let is_there = |supply: &Supply| supply.cache.find(&Name::default()).is_some();
        if self.supply.get().is_some_and(is_there) && self.begin_fetching(|failure| failure.is_none()) {
            self.obtain(|_| Ok(()));
        }
    }

    fn choose(&self, choice: &encoder::Model, cache: Cache, is_servers: bool) -> Result<()> {
        let loaded = |name| {
            self.load(&cache, choice)?;
            Ok::<_, Error>(ModelState::Loaded(name))
        };
        let state = match choice {
            encoder::Model::None => ModelState::Off,
            encoder::Model::Default => offered(None),
            encoder::Model::Hub(name) => loaded(name.to_string())?,
            encoder::Model::Folder(folder) => loaded(folder.display().to_string())?,
        };
        self.supply.get_or_init(|| Supply { is_servers, cache, state: Mutex::new(state) });
        self.look_for_model();
        Ok(())
    }

    /// Says whether it is for the caller to [`obtain`](Self::obtain) the model. `wants` is given the last failure.
    fn begin_fetching(&self, wants: impl FnOnce(Option<&str>) -> bool) -> bool {
        let Some(mut state) = self.supply.get().map(|supply| supply.state.lock()) else { return false };
        let begins = matches!(&*state, ModelState::Offered { failure, .. } if wants(failure.as_deref()));
        if begins {
            *state = ModelState::Fetching { done: 0, total: DEFAULT_MODEL_BYTES };
        }
        begins
    }

    /// Loads the default model after `fetch`. Nobody has insisted on that model, so a failure only leaves it on offer.
    fn obtain(&self, fetch: impl FnOnce(&Supply) -> Result<(), encoder::Error>) {
        let Some(supply) = self.supply.get() else { return };
        let attempt = || {
            fetch(supply)
                .map_err(Error::internal)
                .and_then(|()| self.load(&supply.cache, &encoder::Model::Hub(Name::default())))
        };
        let failure = match panic::catch_unwind(AssertUnwindSafe(attempt)) {
            Ok(outcome) => outcome.err().map(|error| error.to_string()),
            Err(_) => Some("it panicked".into()),
        };
        if let Some(error) = &failure {
            tracing::error!(error, "the sentence model cannot be had, so lists go by words alone");
        }
        *supply.state.lock() =
            if failure.is_some() { offered(failure) } else { ModelState::Loaded(DEFAULT_MODEL.into()) };
    }

    fn load(&self, cache: &Cache, choice: &encoder::Model) -> Result<()> {
        let model = cache.load(choice).and_then(|encoder| encoder.map(Model::new).transpose());
        model.map_err(Error::internal)?.map_or(Ok(()), |model| self.node.take_model(model))
    }
}

fn offered(failure: Option<String>) -> ModelState {
    ModelState::Offered { bytes: DEFAULT_MODEL_BYTES, failure }
}
