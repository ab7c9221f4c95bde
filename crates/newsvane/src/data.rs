//! The arguments that name a store, and the ways to open it.

use std::ffi::OsStr;

use anyhow::Context;
use clap::builder::{StringValueParser, TypedValueParser};
use clap::error::ErrorKind;
use newsvane_service::{Admin, Clock, Service, Settings};
use newsvane_store::{Location, Store};

use crate::names::one_of;
use crate::progress;

/// Whoever can run a command on a store can read its files, and so needs no key.
pub static OPERATOR: Admin = Admin::operator();

#[derive(clap::Args)]
pub struct Data {
    /// The folder that holds the store, or a postgres:// URL
    #[arg(
        long = "data",
        global = true,
        env = "NEWSVANE_DATA",
        default_value = "newsvane-data",
        value_name = "FOLDER|URL",
        hide_env_values = true,
        value_hint = clap::ValueHint::DirPath,
        value_parser = LocationParser
    )]
    pub location: Location,
    /// What "now" means in lists: the time of day, or the latest event's time, for an old log
    #[arg(long, global = true, default_value = "wall", value_parser = one_of::<Clock>(["wall", "log"]))]
    pub clock: Clock,
}

/// clap's own parser would repeat a malformed URL in its complaint, password and all.
#[derive(Clone)]
struct LocationParser;

impl TypedValueParser for LocationParser {
    type Value = Location;

    fn parse_ref(
        &self,
        command: &clap::Command,
        arg: Option<&clap::Arg>,
        value: &OsStr,
    ) -> Result<Location, clap::Error> {
        let location = StringValueParser::new().parse_ref(command, arg, value)?.parse();
        location.map_err(|cause| clap::Error::raw(ErrorKind::InvalidValue, format!("--data: {cause}\n")))
    }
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
