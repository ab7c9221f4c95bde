use newsvane_ingest::State;
use newsvane_records::{Id, Preferences, Timestamp};
use newsvane_store::Writer;
use serde::de::DeserializeOwned;

use crate::access::StoredKey;
use crate::feeds::subscriptions;
use crate::{Error, Experiment, Result, curation, experiments, kinds};

/// Stores an imported choice. One of a kind that the service reads back is checked first.
pub fn import(writer: &mut Writer, state: &State) -> Result<()> {
    let id = || state.key.parse::<Id>().map_err(|error| Error::invalid("key", error));
    match state.kind.as_str() {
        kinds::PREFERENCES => drop(parsed::<Preferences>(state)?),
        kinds::CURATION => id().and(curation::check(&parsed(state)?))?,
        kinds::FEEDS => return subscriptions::add(writer, Some(&id()?), parsed(state)?).map(drop),
        kinds::SITE_FEEDS => return subscriptions::add(writer, None, parsed(state)?).map(drop),
        kinds::KEY => drop(parsed::<StoredKey>(state)?),
        kinds::SECRET => drop(parsed::<String>(state)?),
        kinds::DELETION => {
            parsed::<Timestamp>(state)?;
            writer.delete_articles(&[&id()?])?;
        }
        kinds::EXPERIMENT => check_experiment(writer, &state.key, &parsed(state)?)?,
        _ => {}
    }
    if state.kind.starts_with(kinds::OF_READER) {
        Ok(writer.set_reader_choice(&id()?, &state.kind, Some(&state.value))?)
    } else {
        Ok(writer.set_choice(&state.kind, &state.key, &state.value)?)
    }
}

fn check_experiment(writer: &Writer, key: &str, experiment: &Experiment) -> Result<()> {
    experiments::check(&experiment.name, &experiment.arms)?;
    if experiment.name != key {
        return Err(Error::invalid("key", "it must be the experiment's name"));
    }
    match Experiment::running(writer)? {
        Some(running) if running.name != key && experiment.stopped.is_none() => {
            Err(Error::invalid("value", format!("the experiment {:?} is running already", running.name)))
        }
        _ => Ok(()),
    }
}

fn parsed<T: DeserializeOwned>(state: &State) -> Result<T> {
    T::deserialize(&state.value).map_err(|error| Error::invalid("value", error))
}
