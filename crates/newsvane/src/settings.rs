//! The settings file.

use std::fs;
use std::path::Path;

use anyhow::Context;
use serde::de::DeserializeOwned;

/// The tables of the settings file.
#[derive(Default)]
pub struct Settings(toml::Table);

impl Settings {
    /// Reads `path`, or gives the defaults if there is none.
    pub fn load(path: Option<&Path>) -> anyhow::Result<Self> {
        let Some(path) = path else { return Ok(Self::default()) };
        let read = || anyhow::Ok(Self(fs::read_to_string(path)?.parse()?));
        read().with_context(|| format!("cannot use the settings in {}", path.display()))
    }

    /// The engine's tables.
    pub fn engine<T: DeserializeOwned>(&self) -> anyhow::Result<T> {
        Ok(self.0.clone().try_into()?)
    }
}
