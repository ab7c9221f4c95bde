use newsvane_feeds::opml::Subscription;
use newsvane_ingest::State;
use newsvane_records::{Id, Preferences, Timestamp};
use newsvane_store::{Tombstone, Writer};
use serde::de::DeserializeOwned;

use crate::access::{FeedGrant, StoredKey};
use crate::articles::curation;
use crate::feeds::subscriptions;
use crate::{Error, Experiment, Result, choice_kinds, experiments};

/// Checks a choice of a kind that the service will read back. Others pass as they are.
pub fn check(state: &State) -> Result<()> {
    key_as_id(state)?;
    match state.kind.as_str() {
        choice_kinds::PREFERENCES => parsed::<Preferences>(state).map(drop),
        choice_kinds::SAVED => parsed::<Vec<Id>>(state).map(drop),
        choice_kinds::ATOM => parsed::<FeedGrant>(state).map(drop),
        choice_kinds::CURATION => curation::check(&parsed(state)?),
        choice_kinds::FEEDS | choice_kinds::SITE_FEEDS => {
            parsed::<Vec<Subscription>>(state)?.iter().try_for_each(subscriptions::check)
        }
        choice_kinds::ERASURE => parsed::<(Tombstone, i64)>(state).map(drop),
        choice_kinds::KEY => parsed::<StoredKey>(state).map(drop),
        choice_kinds::SECRET | choice_kinds::LATEST_SIGN_OUT => parsed::<String>(state).map(drop),
        choice_kinds::DELETION | choice_kinds::SIGN_OUT => parsed::<Timestamp>(state).map(drop),
        choice_kinds::EXPERIMENT => match parsed(state)? {
            Experiment { name, arms, .. } if name == state.key => experiments::check(&name, &arms),
            _ => Err(Error::invalid("key", "it must be the experiment's name")),
        },
        _ => Ok(()),
    }
}

/// Stores a choice that has been checked.
pub fn import(writer: &mut Writer, state: &State) -> Result<()> {
    let State { kind, key, value } = state;
    match kind.as_str() {
        choice_kinds::FEEDS => {
            return subscriptions::add(writer, Some(&key_as_id(state)?), &parsed::<Vec<_>>(state)?).map(drop);
        }
        choice_kinds::SITE_FEEDS => {
            return subscriptions::add(writer, None, &parsed::<Vec<_>>(state)?).map(drop);
        }
        choice_kinds::ERASURE => {
            let (reader, serial) = parsed(state)?;
            return Ok(writer.import_erasure(reader, serial)?);
        }
        choice_kinds::DELETION => drop(writer.delete_articles(&[&key_as_id(state)?])?),
        choice_kinds::EXPERIMENT if parsed::<Experiment>(state)?.stopped.is_none() => {
            if let Some(other) = Experiment::running(writer)?.filter(|running| running.name != *key) {
                return Err(Error::Conflict(format!(
                    "the experiments {key:?} and {:?} cannot both run",
                    other.name
                )));
            }
        }
        _ => {}
    }
    if kind.starts_with(choice_kinds::OF_READER) {
        Ok(writer.set_reader_choice(&key_as_id(state)?, kind, Some(value))?)
    } else {
        Ok(writer.set_choice(kind, key, value)?)
    }
}

fn key_as_id(state: &State) -> Result<Id> {
    state.key.parse().map_err(|error| Error::invalid("key", error))
}

fn parsed<T: DeserializeOwned>(state: &State) -> Result<T> {
    T::deserialize(&state.value).map_err(|error| Error::invalid("value", error))
}
