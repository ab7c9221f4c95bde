//! The console, for whoever runs the service. No page of it reads the event log.

mod chart;
mod curation;
mod experiments;
mod feeds;
mod figures;
mod lists;
mod meaning;
mod paging;
mod ranker;
mod traffic;
mod words;

use askama::Template;
use axum::extract::Request;
use axum::middleware::{Next, from_fn};
use axum::response::Response;
use axum::routing::{get, post};
use newsvane_service::Status;

use self::words::Words;
use crate::failure::{Failure, Reply};
use crate::layout::Page;
use crate::visit::Visit;
use crate::{Routes, SharedAddress};

pub fn routes() -> Routes {
    Routes::new()
        .route(traffic::PATH, get(traffic::show))
        .route(experiments::PATH, get(experiments::show).post(experiments::start))
        .route("/console/experiments/stop", post(experiments::stop))
        .route(ranker::PATH, get(ranker::show))
        .route(meaning::PATH, get(meaning::show).post(meaning::download))
        .route(lists::PATH, get(lists::show))
        .route(curation::PATH, get(curation::show).post(curation::change))
        .route(feeds::PATH, get(feeds::show))
        .route_layer(from_fn(admit_admins))
}

async fn admit_admins(request: Request, next: Next) -> Reply<Response> {
    request.extensions().get::<Visit>().ok_or(Failure::SignedOut)?.admin()?;
    Ok(next.run(request).await)
}

#[derive(Template)]
#[template(path = "console/frame.html")]
struct Frame<'a> {
    t: Words,
    sections: [(&'static str, &'static str); 7],
    path: &'a str,
    status: Status,
    shared_address: Option<SharedAddress>,
    content: String,
}

/// Puts a section's content under the console's own navigation.
fn page(visit: &Visit, path: &str, content: &impl Template) -> Reply {
    let t = Words::of(visit);
    let sections = [
        (traffic::PATH, t.traffic()),
        (experiments::PATH, t.experiments()),
        (ranker::PATH, t.ranker()),
        (meaning::PATH, t.meaning()),
        (lists::PATH, t.lists()),
        (curation::PATH, t.curation()),
        (feeds::PATH, t.feed_health()),
    ];
    let name = sections.iter().find(|(section, _)| *section == path).map_or("", |(_, name)| name);
    let content = content.render().map_err(Failure::internal)?;
    let status = visit.service.node.status(&visit.admin()?.monitor());
    let frame = Frame { t, sections, path, status, shared_address: visit.shared_address, content };
    Ok(Page::new(format!("{name} · {}", visit.t.console()), &frame)?.with("console.css").with("console.js"))
}
