//! Moving feeds into the tables of format 2, a page at a time.
//!
//! Format 1 kept subscriptions and the state of polling as choices. It kept the feeds that carry an article as a
//! list of addresses in that article's `feed` attribute.

use std::collections::hash_map::Entry;

use foldhash::HashMap;
use newsvane_records::{Article, FeedId, Timestamp};
use serde::Deserialize;
use serde_json::{Map, Value};

use crate::Result;
use crate::feeds::entries::note_seen;
use crate::feeds::tables::{intern_feed, subscribe};
use crate::feeds::{Abandoned, Feed, Seen};
use crate::tables::{NOBODY, Number, Tables};

const PAGE: i64 = 500;
/// Quotes within text are escaped, so this finds a key and nothing else.
const SIGN_OF_FEEDS: &str = r#""feed":["#;

/// The queries that only this migration needs. Each gives up to `limit` rows after a number, in its order.
pub trait Format1: Tables {
    /// Stored articles with their first sightings, and with their JSON if that contains `sign`.
    fn articles_after(
        &self,
        after: Number,
        limit: i64,
        sign: &str,
    ) -> Result<Vec<(Number, i64, Option<String>)>>;
    /// The readers who have a choice of this kind, with that choice.
    fn reader_choices_after(&self, kind: &str, after: Number, limit: i64) -> Result<Vec<(Number, String)>>;
}

#[derive(Deserialize)]
struct State {
    address: String,
    abandoned: Option<Abandoned>,
    validators: Value,
    status: Status,
}

#[derive(Deserialize)]
struct Status {
    title: Option<String>,
    next_poll: Timestamp,
    #[serde(flatten)]
    rest: Map<String, Value>,
}

#[derive(Deserialize)]
struct Subscription {
    address: String,
    title: Option<String>,
    folder: Option<String>,
}

pub fn convert(tables: &impl Format1) -> Result<()> {
    // Articles go first, so that entries are numbered in the order in which they came.
    convert_articles(tables)?;
    convert_polling(tables)?;
    convert_subscriptions(tables)
}

fn convert_articles(tables: &impl Format1) -> Result<()> {
    let (mut after, mut known) = (0, HashMap::<String, FeedId>::default());
    loop {
        let page = tables.articles_after(after, PAGE, SIGN_OF_FEEDS)?;
        let Some(&(last, ..)) = page.last() else { return Ok(()) };
        let (mut documents, mut carried) = (Vec::new(), Vec::new());
        for (number, first_seen, json) in page {
            let Some(json) = json else { continue };
            let mut article: Article = serde_json::from_str(&json)?;
            let mut feeds = Vec::new();
            for address in article.take_feed_addresses() {
                let feed = match known.entry(address) {
                    Entry::Occupied(known) => *known.get(),
                    Entry::Vacant(unknown) => {
                        let feed = intern_feed(tables, unknown.key())?.id;
                        *unknown.insert(feed)
                    }
                };
                feeds.push(feed);
            }
            if !feeds.is_empty() {
                documents.push((number, Some(serde_json::to_string(&article)?)));
                carried.push((number, feeds, Timestamp::from_millis(first_seen)));
            }
        }
        tables.set_documents(&documents)?;
        tables.set_carriers(&Vec::from_iter(
            carried.iter().map(|(number, feeds, time)| (*number, &feeds[..], *time)),
        ))?;
        after = last;
    }
}

fn convert_polling(tables: &impl Format1) -> Result<()> {
    for (kind, key, json) in tables.choices(Some("polling.state"))? {
        let State { address, abandoned, validators, status } = serde_json::from_str(&json)?;
        let Status { title, next_poll, rest: mut polling } = status;
        polling.insert("validators".into(), validators);
        let polling = Value::Object(polling).to_string();
        let feed = Feed { title, next_poll, abandoned, polling, ..intern_feed(tables, &address)? };
        tables.update_feed(&feed)?;
        tables.set_choice(&kind, &key, None)?;

        if let Some(json) = tables.choice("polling.entries", &key)? {
            note_seen(tables, feed.id, &serde_json::from_str::<Vec<Seen>>(&json)?, Timestamp::now())?;
            tables.set_choice("polling.entries", &key, None)?;
        }
    }
    Ok(())
}

fn convert_subscriptions(tables: &impl Format1) -> Result<()> {
    if let Some(json) = tables.choice("site.feeds", "site")? {
        subscribe_to_all(tables, NOBODY, &json)?;
        tables.set_choice("site.feeds", "site", None)?;
    }
    let mut after = 0;
    loop {
        let page = tables.reader_choices_after("reader.feeds", after, PAGE)?;
        let Some(&(last, _)) = page.last() else { return Ok(()) };
        for (reader, json) in page {
            subscribe_to_all(tables, reader, &json)?;
            tables.set_reader_choice(reader, "reader.feeds", None)?;
        }
        after = last;
    }
}

fn subscribe_to_all(tables: &dyn Tables, reader: Number, json: &str) -> Result<()> {
    for Subscription { address, title, folder } in serde_json::from_str::<Vec<_>>(json)? {
        subscribe(tables, reader, &address, title.as_deref(), folder.as_deref())?;
    }
    Ok(())
}
