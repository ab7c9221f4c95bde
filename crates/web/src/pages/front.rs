//! For you.

use askama::Template;
use axum::response::{IntoResponse, Response};
use newsvane_engine::ReasonCode;
use newsvane_service::{ListRequest, Method};
use serde::Deserialize;

use crate::address::{see, with_query};
use crate::failure::Reply;
use crate::form::Query;
use crate::layout::Page;
use crate::story::{Desk, Story};
use crate::visit::Visit;
use crate::words::Words;

/// The lead and those beneath it.
const TOP_STORIES: usize = 5;
/// Fills rows of two, three or four.
const OTHER_STORIES: usize = 12;
const TRENDING_STORIES: usize = 6;

#[derive(Deserialize)]
pub struct Place {
    cursor: Option<String>,
    /// The number of stories on the pages before.
    #[serde(default)]
    after: u16,
}

#[derive(Template)]
#[template(path = "front.html")]
struct View<'a> {
    t: Words,
    date: String,
    top: Vec<Story<'a>>,
    others: Vec<Story<'a>>,
    trending: Vec<Story<'a>>,
    next: Option<String>,
    is_newcomer: bool,
    is_degraded: bool,
    is_guest: bool,
}

pub async fn show(visit: Visit, Query(place): Query<Place>) -> Reply<Response> {
    visit.run(|visit| page(visit, place)).await
}

fn page(visit: &Visit, Place { cursor, after }: Place) -> Reply<Response> {
    let (t, is_first, count) = (visit.t, cursor.is_none(), TOP_STORIES + OTHER_STORIES);
    let list = visit.recommend(ListRequest { count: Some(count), cursor, ..Default::default() })?;
    if is_first {
        visit.service.access.note_visit(&visit.reader)?;
    }
    let is_newcomer =
        is_first && !list.degraded && visit.service.readers.is_newcomer(visit.reader.acting_for())?;
    if is_newcomer && list.items.is_empty() {
        return Ok(see("/welcome"));
    }
    let on_page =
        list.items.iter().flat_map(|item| item.duplicates.iter().map(|other| &other.id).chain([&item.id]));
    let mut trending = visit.recommend(ListRequest {
        method: Some(Method::Trending),
        count: Some(if is_first { TRENDING_STORIES } else { 0 }),
        exclude: Some(on_page.cloned().collect()),
        ..Default::default()
    })?;
    // Where too little is being read, the method fills its list with what is new.
    trending.items.retain(|item| matches!(item.reason.code, ReasonCode::Trending | ReasonCode::Popular));
    let desk = Desk::new(visit)?;
    let mut top = desk.list_with_reasons(&list, "front", after);
    let shown = (usize::from(after) + list.items.len()).to_string();
    let view = View {
        t,
        date: t.date(&visit.service.node.now()),
        others: top.split_off(TOP_STORIES.min(top.len())),
        top,
        trending: desk.list(&trending, "front-trending", 0),
        next: list
            .cursor
            .filter(|_| list.items.len() >= count)
            .map(|at| with_query("/", &[("cursor", &at), ("after", &shown)])),
        is_newcomer,
        is_degraded: list.degraded,
        is_guest: visit.admin().is_err(),
    };
    Ok(Page::new(t.for_you(), &view)?.for_reader().into_response())
}
