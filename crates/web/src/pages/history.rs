//! History and Saved.

use askama::Template;
use newsvane_records::Kind;
use serde::Deserialize;

use super::listing::{Listing, after};
use crate::failure::Reply;
use crate::form::Query;
use crate::story::Desk;
use crate::visit::Visit;

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Place {
    kind: Kind,
    from: usize,
}

#[derive(Template)]
#[template(path = "history_tabs.html")]
struct Tabs {
    current: Kind,
    tabs: [(Kind, &'static str); 4],
}

pub async fn show(visit: Visit, Query(place): Query<Place>) -> Reply {
    visit.run(|visit| history_page(visit, place)).await
}

pub async fn saved(visit: Visit, Query(place): Query<Place>) -> Reply {
    visit.run(move |visit| saved_page(visit, place.from)).await
}

fn history_page(visit: &Visit, Place { kind, from }: Place) -> Reply {
    let (t, shelf) = (visit.t, visit.service.readers.history(&visit.reader, kind, from)?);
    let mut stories = Desk::new(visit)?.shelf(&shelf);
    stories.iter_mut().for_each(|story| story.done = Some(kind));
    let tabs = [
        (Kind::Read, t.were_read()),
        (Kind::Like, t.more_like_this()),
        (Kind::Dislike, t.less_like_this()),
        (Kind::Dismiss, t.were_dismissed()),
    ];
    let listing = Listing {
        t,
        heading: t.history(),
        about: t.about_history(),
        controls: Some(&Tabs { current: kind, tabs }),
        stories,
        if_empty: t.nothing_yet(),
        next: after(&shelf, "/history", &[("kind", kind.name())]),
    };
    listing.page()
}

fn saved_page(visit: &Visit, from: usize) -> Reply {
    let (t, shelf) = (visit.t, visit.service.readers.saved(&visit.reader, from)?);
    let listing = Listing {
        t,
        heading: t.saved(),
        about: t.about_saved(),
        controls: None,
        stories: Desk::new(visit)?.shelf(&shelf),
        if_empty: t.nothing_saved(),
        next: after(&shelf, "/saved", &[]),
    };
    listing.page()
}
