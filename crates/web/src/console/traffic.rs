//! Reads, click-through by method, and events that name unknown articles.

use askama::Template;
use newsvane_records::Id;
use newsvane_service::{ArticleFailure, Clicks, Counts, Method, Period, Status, Traffic};
use serde::Deserialize;

use super::chart::{Bar, Columns};
use super::figures::{Count, Moment, Share};
use super::words::Words;
use crate::failure::Reply;
use crate::form::Query;
use crate::visit::Visit;

pub const PATH: &str = "/console";

/// A few events always outrun their articles. More than this share is likely a mismatch of ids.
const TOLERABLE_ORPHANS: f64 = 0.05;

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Wanted {
    period: Period,
}

#[derive(Template)]
#[template(path = "console/traffic.html")]
struct View {
    t: Words,
    period: Period,
    traffic: Traffic,
    status: Status,
    faults: Vec<(Option<Id>, ArticleFailure)>,
}

pub async fn show(visit: Visit, Query(Wanted { period }): Query<Wanted>) -> Reply {
    let work = move |visit: &Visit| {
        let traffic = visit.service.insight.traffic(visit.admin()?, period)?;
        super::page(
            visit,
            PATH,
            &View {
                t: Words::of(visit),
                period,
                traffic,
                status: visit.service.node.status(&visit.admin()?.monitor()),
                faults: visit.service.insight.faulty_articles(visit.admin()?)?,
            },
        )
    };
    visit.run(work).await
}

impl View {
    /// Each period's value in the query, its name, and whether it is the one shown.
    fn periods(&self) -> [(&'static str, &'static str, bool); 3] {
        let t = self.t;
        [("day", t.day(), Period::Day), ("week", t.week(), Period::Week), ("month", t.month(), Period::Month)]
            .map(|(value, name, period)| (value, name, period == self.period))
    }

    fn explain(&self, failure: &ArticleFailure) -> &'static str {
        match failure {
            ArticleFailure::Unreadable => self.t.unreadable(),
            ArticleFailure::Unanalysable => self.t.unanalysable(),
            ArticleFailure::Unembeddable => self.t.unembeddable(),
        }
    }

    fn orphan_share(&self) -> Option<f64> {
        let Counts { orphans, events, .. } = self.traffic.total;
        (events > 0).then(|| orphans as f64 / events as f64)
    }

    fn has_many_orphans(&self) -> bool {
        self.orphan_share() > Some(TOLERABLE_ORPHANS)
    }

    fn charts(&self) -> Vec<Columns> {
        let pattern = if self.period == Period::Month { "%m-%d" } else { "%m-%d %H:%M" };
        let series = |value: fn(&Counts) -> Option<f64>| {
            self.traffic.steps.iter().map(|(start, counts)| (start.written(pattern), value(counts))).collect()
        };
        let whole = |count: Option<f64>| (count.unwrap_or_default().round() as u64).grouped();
        let mut charts = vec![Columns::new(self.t.reads(), series(|step| Some(step.reads as f64)), whole)];
        if self.traffic.total.in_lists().shown > 0 {
            charts.push(Columns::new(
                self.t.click_through(),
                series(|step| step.in_lists().rate()),
                |rate| rate.percent(),
            ));
        }
        charts
    }

    /// The methods, the most shown first.
    fn methods(&self) -> Vec<(&'static str, Clicks, Bar)> {
        let lists = &self.traffic.total.lists;
        let best = lists.values().filter_map(Clicks::rate).fold(0.0, f64::max);
        let mut rows = Vec::from_iter(lists.iter().map(|(method, &clicks)| {
            let name = method.map_or(self.t.other_lists(), Method::name);
            (name, clicks, Bar::of(clicks.rate().unwrap_or_default(), best))
        }));
        rows.sort_by_key(|(_, clicks, _)| std::cmp::Reverse(clicks.shown));
        rows
    }
}
