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
}

pub async fn show(visit: Visit, Query(Place { cursor }): Query<Place>) -> Reply<Response> {
    visit.run(|visit| page(visit, cursor)).await
}

fn page(visit: &Visit, cursor: Option<String>) -> Reply<Response> {
    let (t, is_first, count) = (visit.t, cursor.is_none(), TOP_STORIES + OTHER_STORIES);
    let list = visit.recommend(ListRequest { count: Some(count), cursor, ..Default::default() })?;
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
    let mut top = desk.list_with_reasons(&list, "front");
    let view = View {
        t,
        date: t.date(&visit.service.node.now()),
        others: top.split_off(TOP_STORIES.min(top.len())),
        top,
        trending: desk.list(&trending, "front-trending"),
        next: list.cursor.filter(|_| list.items.len() >= count).map(|at| with_query("/", &[("cursor", &at)])),
        is_newcomer,
        is_degraded: list.degraded,
    };
    Ok(Page::new(t.for_you(), &view)?.for_reader().into_response())
}
