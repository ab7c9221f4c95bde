//! Who follows which feeds. Every change goes through [`save`], which keeps each feed's count of subscribers.

use foldhash::HashSet;
use newsvane_feeds::opml::Subscription;
use newsvane_feeds::{Url, web_address};
use newsvane_records::{Id, Timestamp};
use newsvane_store::{View, Writer};

use super::state::{Abandoned, State};
use crate::error::at_most;
use crate::{Error, Result, choice_kinds};

/// The key of the site's own list.
const SITE: &str = "site";
const NAME_BYTES: usize = 1000;

pub(super) fn stored(view: &View, reader: Option<&Id>) -> Result<Vec<Subscription>> {
    let list = match reader {
        Some(reader) => view.reader_choice(reader, choice_kinds::FEEDS)?,
        None => view.choice(choice_kinds::SITE_FEEDS, SITE)?,
    };
    Ok(list.unwrap_or_default())
}

pub(super) fn place_of(list: &[Subscription], address: &str) -> Result<usize> {
    let address = parse_address(address)?;
    list.iter().position(|followed| followed.address == address).ok_or(Error::NotFound("subscription"))
}

/// Adds those of `more` that are not followed yet, and counts them.
pub(crate) fn add(writer: &mut Writer, reader: Option<&Id>, more: Vec<Subscription>) -> Result<usize> {
    let mut list = stored(writer, reader)?;
    let (before, mut followed) = (list.len(), HashSet::from_iter(list.iter().map(|one| one.address.clone())));
    list.extend(more.into_iter().filter(|one| followed.insert(one.address.clone())));
    save(writer, reader, &list)?;
    Ok(list.len() - before)
}

/// Ends all of a reader's subscriptions, and gives them.
pub(crate) fn take_all(writer: &mut Writer, reader: &Id) -> Result<Vec<Subscription>> {
    let list = stored(writer, Some(reader))?;
    save(writer, Some(reader), &[])?;
    Ok(list)
}

pub(super) fn save(writer: &mut Writer, reader: Option<&Id>, list: &[Subscription]) -> Result<()> {
    let before = stored(writer, reader)?;
    // Following nothing must not store the id of a reader who is unknown.
    if before == list {
        return Ok(());
    }
    list.iter().try_for_each(check)?;
    let [old, new] = [&before[..], list].map(|list| HashSet::from_iter(list.iter().map(|one| &one.address)));
    for &address in old.symmetric_difference(&new) {
        let mut state = State::of(writer, address.as_str())?.unwrap_or_else(|| State::new(address.clone()));
        state.subscribers =
            state.subscribers.saturating_add_signed(if new.contains(address) { 1 } else { -1 });
        state.abandoned = (state.subscribers == 0)
            .then(|| Abandoned { time: Timestamp::now(), by: reader.map(Id::fingerprint) });
        state.save(writer)?;
    }
    match reader {
        Some(reader) => {
            writer.set_reader_choice(reader, choice_kinds::FEEDS, (!list.is_empty()).then_some(&list))?
        }
        None => writer.set_choice(choice_kinds::SITE_FEEDS, SITE, &list)?,
    }
    Ok(())
}

fn check(Subscription { address, title, folder }: &Subscription) -> Result<()> {
    parse_address(address.as_str())?;
    let bytes = |name: &Option<String>| name.as_ref().map_or(0, String::len);
    at_most(NAME_BYTES, "bytes", bytes(title), Some("title"))?;
    at_most(NAME_BYTES, "bytes", bytes(folder), Some("folder"))
}

pub(super) fn parse_address(text: &str) -> Result<Url> {
    at_most(Id::MAX_BYTES, "bytes", text.len(), Some("address"))?;
    Ok(web_address(text)?)
}
