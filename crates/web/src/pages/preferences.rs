//! Following, muting and forgetting subjects, from whichever page offers that.

use askama::Template;
use axum::response::Response;
use newsvane_service::PreferenceChanges;
use serde::Deserialize;

use crate::address::{Back, see};
use crate::failure::Reply;
use crate::form::Posted;
use crate::visit::Visit;

/// Parts the words of a subject in one field, as a word from the API may hold a space.
pub const BETWEEN_WORDS: &str = "\t";

#[derive(Deserialize)]
pub struct Change {
    action: Action,
    /// Subjects that the page offered, or sources.
    #[serde(default)]
    subject: Vec<String>,
    /// Subjects that the reader typed, with commas between them.
    #[serde(default)]
    typed: String,
    #[serde(default)]
    back: Back,
}

#[derive(Deserialize)]
#[serde(rename_all = "kebab-case")]
enum Action {
    Follow,
    Unfollow,
    Mute,
    Unmute,
    Forget,
    MuteSource,
    UnmuteSource,
}

/// Buttons that act on one subject: each an action and a label.
#[derive(Template)]
#[template(path = "subject_buttons.html")]
pub struct Buttons<'a> {
    pub visit: &'a Visit,
    pub words: &'a [String],
    pub buttons: Vec<(&'static str, &'static str)>,
}

pub async fn change(Posted(visit, change): Posted<Change>) -> Reply<Response> {
    let Change { action, subject, typed, back } = change;
    let offered = subject.iter().map(|words| Vec::from_iter(words.split(BETWEEN_WORDS).map(String::from)));
    let typed =
        typed.split([',', '，', '、']).map(|words| words.split_whitespace().map(String::from).collect());
    let subjects = Vec::from_iter(offered.chain(typed).filter(|words| !words.is_empty()));
    let mut changes = PreferenceChanges::default();
    match action {
        Action::Follow => changes.follow = subjects,
        Action::Unfollow => changes.unfollow = subjects,
        Action::Mute => changes.mute = subjects,
        Action::Unmute => changes.unmute = subjects,
        Action::Forget => changes.forget = subjects,
        Action::MuteSource => changes.mute_sources = subject,
        Action::UnmuteSource => changes.unmute_sources = subject,
    }
    visit
        .run(|visit| Ok(visit.service.readers.change_preferences(visit.reader.acting_for(), changes)?))
        .await?;
    Ok(see(&back.0))
}
