//! The arguments that name a store, and the ways to open it.

use anyhow::Context;
use newsvane_service::{Clock, Service, Settings};
use newsvane_store::{Location, Store};

use crate::progress;

#[derive(clap::Args)]
pub struct Data {
    /// The folder that holds the store
    #[arg(
        long = "data",
        global = true,
        env = "NEWSVANE_DATA",
        default_value = "newsvane-data",
        value_name = "FOLDER"
    )]
    pub location: Location,
    /// What "now" means in lists: the time of day, or the latest event's time, for an old log
    #[arg(long, global = true, default_value = "wall", value_name = "wall|log")]
    pub clock: Clock,
}

impl Data {
    /// Opens the store, and makes it if it is not there.
    pub fn open(&self, settings: Settings) -> anyhow::Result<Service> {
        let store = Store::open(&self.location).with_context(|| format!("cannot open {}", self.location))?;
        Ok(Service::new(store, settings, self.clock)?)
    }

    /// Opens a store that must be there, so that a mistyped path is not taken for an empty store.
    pub fn open_existing(&self, settings: Settings) -> anyhow::Result<Service> {
        Ok(Service::new(Store::open_existing(&self.location)?, settings, self.clock)?)
    }
}

/// Loads the store into memory, with a progress bar.
pub fn load(service: &Service) -> anyhow::Result<()> {
    let bar = progress::bar("Loading events", 0);
    let show = |done, total| {
        bar.set_length(total);
        bar.set_position(done);
    };
    Ok(service.load(&show)?)
}
