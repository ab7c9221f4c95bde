//! The settings file: the engine's tables, and five more for the service and the server.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use anyhow::Context;
use serde::de::DeserializeOwned;
use toml::{Table, Value};

/// Every setting, checked.
#[derive(Default)]
pub struct Settings {
    pub service: newsvane_service::Settings,
    pub server: newsvane_server::Settings,
}

impl Settings {
    /// Reads `path`, or gives the defaults if there is none.
    pub fn load(path: Option<&Path>) -> anyhow::Result<Self> {
        let Some(path) = path else { return Ok(Self::default()) };
        let read = || {
            let text =
                String::from_utf8(fs::read(path)?).ok().context("a TOML file must be saved as UTF-8")?;
            Self::from_tables(text.parse()?)
        };
        read().with_context(|| format!("cannot use the settings in {}", path.display()))
    }

    fn from_tables(mut tables: Table) -> anyhow::Result<Self> {
        let (server, limits, storage) =
            (take(&mut tables, "server")?, take(&mut tables, "limits")?, take(&mut tables, "storage")?);
        let feeds = take(&mut tables, "feeds")?;
        let mut variants = BTreeMap::new();
        for (name, changes) in take::<BTreeMap<String, Table>>(&mut tables, "variants")? {
            let mut variant = tables.clone();
            overlay(&mut variant, changes);
            let variant = engine(variant).with_context(|| format!("in [variants.{name}]"))?;
            variants.insert(name, variant);
        }
        // The engine's complaint of an unknown table lists only its own.
        let engine =
            engine(tables).context("outside [server], [limits], [storage], [feeds] and [variants]")?;
        let service = newsvane_service::Settings { engine, variants, limits, storage, feeds };
        Ok(Self { service, server })
    }
}

fn take<T: DeserializeOwned + Default>(tables: &mut Table, name: &str) -> anyhow::Result<T> {
    let table = tables.remove(name).map(Value::try_into).transpose();
    Ok(table.with_context(|| format!("in [{name}]"))?.unwrap_or_default())
}

fn engine(tables: Table) -> anyhow::Result<newsvane_engine::Settings> {
    let settings: newsvane_engine::Settings = tables.try_into()?;
    settings.check()?;
    Ok(settings)
}

fn overlay(base: &mut Table, changes: Table) {
    for (name, change) in changes {
        match (base.get_mut(&name), change) {
            (Some(Value::Table(base)), Value::Table(changes)) => overlay(base, changes),
            (_, change) => drop(base.insert(name, change)),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_variant_starts_from_the_main_settings() {
        let text = "[live]\ndays = 3\nmin_articles = 7\n[variants.long.live]\ndays = 9";
        let settings = Settings::from_tables(text.parse().unwrap()).unwrap().service;
        let variant = &settings.variants["long"].live;
        assert_eq!((settings.engine.live.days, variant.days, variant.min_articles), (3.0, 9.0, 7));
    }
}
