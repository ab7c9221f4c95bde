//! The reader's pages, one module each.

mod account;
mod appearance;
mod article;
mod atom;
mod drift;
mod feeds;
mod front;
mod history;
mod interests;
mod listing;
mod opml;
mod preferences;
mod reactions;
mod search;
mod settings;
mod sign_in;
mod streams;
mod topics;
mod welcome;

use axum::routing::{get, post};

use crate::Routes;

pub fn routes() -> Routes {
    Routes::new()
        .route("/", get(front::show))
        .route("/trending", get(streams::trending))
        .route("/latest", get(streams::latest))
        .route("/topics", get(topics::show))
        .route("/search", get(search::show))
        .route("/saved", get(history::saved))
        .route("/history", get(history::show))
        .route("/article", get(article::show))
        .route("/react", post(reactions::react))
        .route("/shown", post(reactions::shown))
        .route("/interests", get(interests::show).post(preferences::change))
        .route("/welcome", get(welcome::show))
        .route("/feeds", get(feeds::show).post(feeds::change))
        .route("/feeds/opml", get(opml::export).post(opml::import))
        .route("/for-you.atom", get(atom::show))
        .route("/settings", get(settings::show).post(settings::invite))
        .route("/settings/atom", post(atom::reset))
        .route("/settings/data", get(account::export).post(account::erase))
        .route("/sign-in", get(sign_in::show).post(sign_in::submit))
        .route("/sign-out", post(sign_in::leave))
        .route("/appearance", post(appearance::choose))
}
