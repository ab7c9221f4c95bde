//! The health of the site's feeds and the admin's own.

use askama::Template;
use newsvane_service::{FeedHealth, FeedOverview};

use super::figures::{Count, Moment};
use super::paging::{Pager, Wanted};
use super::words::Words;
use crate::failure::Reply;
use crate::form::Query;
use crate::visit::Visit;
use crate::words::feed_error;

pub const PATH: &str = "/console/feeds";

#[derive(Template)]
#[template(path = "console/feeds.html")]
struct View {
    t: Words,
    total: usize,
    failing: usize,
    unpolled: usize,
    feeds: Vec<FeedHealth>,
    pager: Pager,
    others: usize,
    others_failing: usize,
}

pub async fn show(visit: Visit, Query(wanted): Query<Wanted>) -> Reply {
    let work = move |visit: &Visit| {
        let t = Words::of(visit);
        let FeedOverview { feeds: all, others, others_failing } =
            visit.service.feeds.overview(visit.admin()?, &visit.reader)?;
        let failing = all.iter().filter(|feed| feed.status.failures > 0).count();
        let unpolled = all.iter().filter(|feed| feed.status.last_poll.is_none()).count();
        let (total, (feeds, pager)) = (all.len(), wanted.of(all, t));
        super::page(visit, PATH, &View { t, total, failing, unpolled, feeds, pager, others, others_failing })
    };
    visit.run(work).await
}

impl View {
    /// A feed's address without the password or the query, either of which may be a reader's secret.
    fn place(&self, FeedHealth { address, .. }: &FeedHealth) -> String {
        let query = if address.query().is_some() { "?…" } else { "" };
        format!("{}{}{query}", address.origin().unicode_serialization(), address.path())
    }
}
