//! Pinning, boosting and hiding articles.

use askama::Template;
use axum::response::Response;
use newsvane_records::{Boost, Curation, Id, Pin, Timestamp};
use newsvane_service::Curated;
use serde::Deserialize;

use super::figures::Moment;
use super::paging::{Pager, Wanted};
use super::words::Words;
use crate::address::{Back, see};
use crate::failure::{Failure, Reply};
use crate::form::{Posted, Query};
use crate::visit::Visit;

pub const PATH: &str = "/console/curation";

#[derive(Deserialize)]
pub struct Change {
    article: String,
    action: Action,
    position: Option<u16>,
    factor: Option<f32>,
    hours: Option<std::num::NonZeroU16>,
    back: Option<Back>,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Action {
    Pin,
    Unpin,
    Boost,
    Unboost,
    Hide,
    Unhide,
}

#[derive(Template)]
#[template(path = "console/curation.html")]
struct View<'a> {
    t: Words,
    visit: &'a Visit,
    now: Timestamp,
    rows: Vec<Row>,
    pager: Pager,
}

struct Row {
    id: String,
    curation: Curation,
    /// There is none if the article is not stored.
    title: Option<String>,
}

pub async fn show(visit: Visit, Query(wanted): Query<Wanted>) -> Reply {
    let work = move |visit: &Visit| {
        let (t, now, mut all) =
            (Words::of(visit), visit.service.node.now(), visit.service.articles.curated(visit.admin()?)?);
        all.sort_by_key(|Curated { curation, .. }| {
            let place = curation.pin.filter(|pin| now < pin.until).map_or(u16::MAX, |pin| pin.position);
            (place, curation.boost.is_none_or(|boost| boost.until <= now), !curation.hidden)
        });
        let (shown, pager) = wanted.of(all, t);
        let titles = visit.service.articles.titles(visit.admin()?, &shown)?;
        let rows = shown.into_iter().zip(titles).map(|(Curated { id, curation }, title)| Row {
            id,
            curation,
            title,
        });
        super::page(visit, PATH, &View { t, visit, now, rows: rows.collect(), pager })
    };
    visit.run(work).await
}

pub async fn change(Posted(visit, change): Posted<Change>) -> Reply<Response> {
    let Change { article, action, position, factor, hours, back } = change;
    let article: Id = article.trim().parse().map_err(Failure::input)?;
    let until = visit.service.node.now().plus_seconds(3600.0 * f64::from(hours.map_or(24, u16::from)));
    let amend = move |curation: &mut Curation| match action {
        Action::Pin => curation.pin = Some(Pin { position: position.unwrap_or(1), until }),
        Action::Unpin => curation.pin = None,
        Action::Boost => curation.boost = Some(Boost { factor: factor.unwrap_or(2.0), until }),
        Action::Unboost => curation.boost = None,
        Action::Hide => curation.hidden = true,
        Action::Unhide => curation.hidden = false,
    };
    visit
        .run(move |visit| Ok(visit.service.articles.amend_curation(visit.admin()?, &article, amend)?))
        .await?;
    Ok(see(back.as_ref().map_or(PATH, |back| &back.0)))
}

impl View<'_> {
    fn term(&self, until: &Timestamp) -> String {
        if self.now < *until { self.t.until(until.minute()) } else { self.t.lapsed(until.minute()) }
    }
}
