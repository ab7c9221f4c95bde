//! Trending and Latest, of everything or of one source or category.

use askama::Template;
use newsvane_service::{ListRequest, Method};
use serde::Deserialize;

use super::listing::Listing;
use crate::address::with_query;
use crate::failure::Reply;
use crate::form::Query;
use crate::story::Desk;
use crate::visit::Visit;

const STORIES: usize = 20;

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Selection {
    source: String,
    category: String,
    cursor: Option<String>,
    /// The number of stories on the pages before.
    after: u16,
}

#[derive(Template)]
#[template(path = "mute_source.html")]
struct MuteSource<'a> {
    visit: &'a Visit,
    source: &'a str,
}

pub async fn trending(visit: Visit, Query(selection): Query<Selection>) -> Reply {
    visit.run(|visit| page(visit, Method::Trending, selection)).await
}

pub async fn latest(visit: Visit, Query(selection): Query<Selection>) -> Reply {
    visit.run(|visit| page(visit, Method::Newest, selection)).await
}

fn page(visit: &Visit, method: Method, Selection { source, category, cursor, after }: Selection) -> Reply {
    let t = visit.t;
    let (placement, name, about) = match method {
        Method::Trending => ("trending", t.trending(), t.about_trending()),
        _ => ("latest", t.latest(), t.about_latest()),
    };
    let only = |value: &String| (!value.is_empty()).then(|| vec![value.clone()]);
    let list = visit.recommend(ListRequest {
        method: Some(method),
        count: Some(STORIES),
        sources: only(&source),
        categories: only(&category),
        cursor,
        ..Default::default()
    })?;
    let shown = (usize::from(after) + list.items.len()).to_string();
    let next = list.cursor.as_ref().filter(|_| list.items.len() >= STORIES).map(|cursor| {
        with_query(
            &format!("/{placement}"),
            &[("source", &source), ("category", &category), ("cursor", cursor), ("after", &shown)],
        )
    });
    let mute = MuteSource { visit, source: &source };
    let listing = Listing {
        t,
        heading: [&source, &category]
            .into_iter()
            .find(|chosen| !chosen.is_empty())
            .map_or(name, String::as_str),
        about: if list.degraded { t.degraded() } else { about },
        controls: (!source.is_empty()).then_some(&mute as _),
        stories: Desk::new(visit)?.list(&list, placement, after),
        if_empty: t.caught_up(),
        next,
    };
    listing.page()
}
