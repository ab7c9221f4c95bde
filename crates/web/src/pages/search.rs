//! Search.

use askama::Template;
use newsvane_service::{Error, Shelf};
use serde::Deserialize;

use super::listing::{Listing, after};
use crate::failure::Reply;
use crate::form::Query;
use crate::story::Desk;
use crate::visit::Visit;
use crate::words::Words;

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Wanted {
    q: String,
    from: usize,
}

#[derive(Template)]
#[template(path = "search_form.html")]
struct Form<'a> {
    t: Words,
    query: &'a str,
}

pub async fn show(visit: Visit, Query(wanted): Query<Wanted>) -> Reply {
    visit.run(move |visit| page(visit, wanted.q.trim(), wanted.from)).await
}

fn page(visit: &Visit, query: &str, from: usize) -> Reply {
    let t = visit.t;
    let (shelf, if_empty) =
        match (!query.is_empty()).then(|| visit.service.search.find(&visit.caller, query, from)) {
            None => (Shelf::default(), ""),
            Some(Err(Error::NotReady)) => (Shelf::default(), t.search_not_ready()),
            Some(found) => (found?, t.nothing_found()),
        };
    let listing = Listing {
        t,
        heading: t.search(),
        about: t.about_search(),
        controls: Some(&Form { t, query }),
        stories: Desk::new(visit)?.shelf(&shelf),
        if_empty,
        next: after(&shelf, "/search", &[("q", query)]),
    };
    listing.page()
}
