//! Subscriptions in the form in which files and people give them.

use newsvane_feeds::opml::Subscription;
use newsvane_feeds::{Url, web_address};
use newsvane_records::Id;
use newsvane_store::{View, Writer};

use crate::error::at_most;
use crate::{Error, Result};

const NAME_BYTES: usize = 1000;

/// A reader's subscriptions, or else the site's, in order of address.
pub(crate) fn listed(view: &View, reader: Option<&Id>) -> Result<Vec<Subscription>> {
    let listed = |one: newsvane_store::Subscription| {
        let address = one.feed.address.parse().map_err(Error::internal)?;
        Ok(Subscription { address, title: one.title, folder: one.folder })
    };
    view.subscription_details(reader)?.into_iter().map(listed).collect()
}

pub(super) fn find(view: &View, reader: Option<&Id>, address: &Url) -> Result<newsvane_store::Subscription> {
    let mut all = view.subscription_details(reader)?.into_iter();
    all.find(|one| one.feed.address == address.as_str()).ok_or(Error::NotFound("subscription"))
}

/// Adds those of `more` that are not followed yet, and counts them.
pub(crate) fn add(writer: &mut Writer, reader: Option<&Id>, more: &[Subscription]) -> Result<usize> {
    let mut new = 0;
    for subscription @ Subscription { address, title, folder } in more {
        check(subscription)?;
        new +=
            usize::from(writer.subscribe(reader, address.as_str(), title.as_deref(), folder.as_deref())?);
    }
    Ok(new)
}

pub(crate) fn check(Subscription { address, title, folder }: &Subscription) -> Result<()> {
    parse_address(address.as_str())?;
    let bytes = |name: &Option<String>| name.as_ref().map_or(0, String::len);
    at_most(NAME_BYTES, "bytes", bytes(title), Some("title"))?;
    at_most(NAME_BYTES, "bytes", bytes(folder), Some("folder"))
}

pub(super) fn parse_address(text: &str) -> Result<Url> {
    at_most(Id::MAX_BYTES, "bytes", text.len(), Some("address"))?;
    Ok(web_address(text)?)
}
