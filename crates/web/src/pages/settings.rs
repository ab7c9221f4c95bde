//! Settings, and for an admin the links that sign other readers in.

use askama::Template;
use axum::http::HeaderMap;
use newsvane_records::Id;
use serde::Deserialize;

use super::atom;
use crate::address::{site, with_query};
use crate::failure::Reply;
use crate::form::Posted;
use crate::layout::Page;
use crate::visit::Visit;
use crate::words::Words;

#[derive(Deserialize)]
pub struct Invitation {
    reader: Id,
    days: u32,
}

#[derive(Template)]
#[template(path = "settings.html")]
struct View<'a> {
    t: Words,
    visit: &'a Visit,
    site: &'a str,
    atom: Option<String>,
    /// A reader and the path that signs them in.
    invited: Option<(Id, String)>,
}

pub async fn show(visit: Visit, request: HeaderMap) -> Reply {
    visit.run(move |visit| page(visit, &request, None)).await
}

pub async fn invite(
    request: HeaderMap,
    Posted(visit, Invitation { reader, days }): Posted<Invitation>,
) -> Reply {
    let invite = move |visit: &Visit| {
        let issued = visit.service.access.invite(visit.admin()?, reader, days.saturating_mul(86_400))?;
        page(visit, &request, Some((issued.reader, with_query("/sign-in", &[("key", &issued.token)]))))
    };
    visit.run(invite).await
}

fn page(visit: &Visit, request: &HeaderMap, invited: Option<(Id, String)>) -> Reply {
    let view = View { t: visit.t, visit, site: &site(request), atom: atom::path(visit, request)?, invited };
    Ok(Page::new(visit.t.settings(), &view)?.for_reader())
}
