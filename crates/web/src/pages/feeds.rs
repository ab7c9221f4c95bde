//! A reader's subscriptions.

use askama::Template;
use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};
use newsvane_records::Timestamp;
use newsvane_service::{Error, FollowedFeed};
use serde::Deserialize;

use crate::address::{Back, see};
use crate::failure::Reply;
use crate::form::{Posted, Query};
use crate::layout::Page;
use crate::visit::Visit;
use crate::words::{Words, feed_error};

/// What the last change came to.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Outcome {
    imported: Option<usize>,
    skipped: usize,
    #[serde(skip)]
    problem: Option<String>,
}

#[derive(Deserialize)]
pub struct Change {
    action: Action,
    address: String,
    title: Option<String>,
    folder: Option<String>,
    #[serde(default)]
    back: Back,
}

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
enum Action {
    Add,
    File,
    Refresh,
    Remove,
}

/// The forms that add one feed or a file of them.
#[derive(Template)]
#[template(path = "add_feeds.html")]
pub struct AddForms<'a> {
    pub t: Words,
    pub visit: &'a Visit,
    pub address: &'a str,
    pub back: &'a str,
}

#[derive(Template)]
#[template(path = "feeds.html")]
struct View<'a> {
    t: Words,
    visit: &'a Visit,
    now: Timestamp,
    outcome: Outcome,
    add: AddForms<'a>,
    folders: Vec<&'a [FollowedFeed]>,
}

pub async fn show(visit: Visit, Query(outcome): Query<Outcome>) -> Reply {
    visit.run(|visit| page(visit, outcome, "", "/feeds")).await
}

pub async fn change(Posted(visit, change): Posted<Change>) -> Reply<Response> {
    visit.run(move |visit| apply(visit, &change)).await
}

fn apply(visit: &Visit, Change { action, address, title, folder, back }: &Change) -> Reply<Response> {
    let (feeds, subscriber) = (&visit.service.feeds, &visit.reader.subscriber());
    let done = match action {
        Action::Add => feeds.subscribe(subscriber, address.trim(), folder.as_deref()).map(drop),
        Action::File => feeds.file(subscriber, address, title.as_deref(), folder.as_deref()),
        Action::Refresh => feeds.refresh(subscriber, Some(address)).map(drop),
        Action::Remove => feeds.unsubscribe(subscriber, address),
    };
    done.map_or_else(|error| refusal(visit, error, address, back), |()| Ok(see(&back.0)))
}

/// The page again, saying what was wrong and keeping what was typed.
pub fn refusal(visit: &Visit, error: Error, address: &str, back: &Back) -> Reply<Response> {
    let problem = match error {
        Error::Feed(error) => feed_error(&error, visit.t.0),
        Error::Invalid(fault) | Error::TooLarge(fault) => fault.message,
        other => return Err(other.into()),
    };
    let outcome = Outcome { problem: Some(problem), ..Outcome::default() };
    Ok((StatusCode::BAD_REQUEST, page(visit, outcome, address, &back.0)?).into_response())
}

fn page(visit: &Visit, outcome: Outcome, address: &str, back: &str) -> Reply {
    let (t, feeds) = (visit.t, visit.service.feeds.followed(&visit.reader.subscriber())?);
    let folders = feeds.chunk_by(|a, b| a.subscription.folder == b.subscription.folder).collect();
    let view =
        View { t, visit, now: Timestamp::now(), outcome, add: AddForms { t, visit, address, back }, folders };
    Ok(Page::new(t.feeds(), &view)?.for_reader())
}
