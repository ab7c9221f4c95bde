//! For you as a private Atom feed. Its entries lead to our article view, so that reading them still teaches.

use askama::Template;
use axum::extract::State;
use axum::http::header::CONTENT_TYPE;
use axum::http::{HeaderMap, Uri};
use axum::response::{IntoResponse, Response};
use newsvane_engine::Item;
use newsvane_records::Timestamp;
use newsvane_service::{ListRequest, Service};
use serde::Deserialize;

use crate::App;
use crate::address::{dropped_port, see, site, with_query};
use crate::failure::{Failure, Reply};
use crate::form::{Posted, Query};
use crate::language::Language;
use crate::story::{self, Origin};
use crate::visit::Visit;
use crate::words::Words;

const ENTRIES: usize = 30;

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Wanted {
    secret: String,
    language: String,
    /// A proxy may drop it from the host, and a feed reader sends no page's address to tell it by.
    port: Option<u16>,
}

#[derive(Deserialize)]
pub struct Switch {
    on: bool,
}

#[derive(Template)]
#[template(path = "atom.xml")]
struct Feed<'a> {
    t: Words,
    site: &'a str,
    now: Timestamp,
    origin: Origin,
    items: &'a [Item],
}

pub async fn show(
    State(app): State<App>,
    Query(wanted): Query<Wanted>,
    request: HeaderMap,
) -> Reply<Response> {
    let (service, mut site) = (app.service.clone(), site(&request));
    if let Some(port) = wanted.port.filter(|_| site.parse::<Uri>().is_ok_and(|site| site.port().is_none())) {
        site = format!("{site}:{port}");
    }
    let feed = app.run(move || feed(&service, &site, &wanted)).await?;
    Ok(([(CONTENT_TYPE, "application/atom+xml; charset=utf-8")], feed).into_response())
}

pub async fn reset(Posted(visit, Switch { on }): Posted<Switch>) -> Reply<Response> {
    visit.run(move |visit| Ok(visit.service.access.reset_feed_secret(&visit.reader, on)?)).await?;
    Ok(see("/settings"))
}

/// The path of the reader's feed, if it is on.
pub fn path(visit: &Visit, request: &HeaderMap) -> Reply<Option<String>> {
    let port = dropped_port(request).map(|port| port.to_string()).unwrap_or_default();
    let path = |secret: String| {
        with_query("/for-you.atom", &[("secret", &secret), ("language", visit.t.0.tag()), ("port", &port)])
    };
    Ok(visit.service.access.feed_secret(&visit.reader)?.map(path))
}

fn feed(service: &Service, site: &str, wanted: &Wanted) -> Reply<String> {
    let caller = service.access.open_feed(&wanted.secret)?;
    let request = ListRequest { count: Some(ENTRIES), ..Default::default() };
    let list = service.lists.list(&caller, request)?;
    let t = Words(Language::named(&wanted.language).unwrap_or_default());
    let origin = Origin::of(&list, "atom");
    let mut xml = Feed { t, site, now: service.node.now(), origin, items: &list.items }
        .render()
        .map_err(Failure::internal)?;
    // XML has no way to write these, and one of them would lose the whole feed.
    xml.retain(|c| !matches!(c, '\0'..='\x08' | '\x0b' | '\x0c' | '\x0e'..='\x1f' | '\u{fffe}' | '\u{ffff}'));
    Ok(xml)
}
