//! A/B tests: their results, and starting and stopping them.

use askama::Template;
use axum::response::Response;
use newsvane_records::Timestamp;
use newsvane_service::{Arm, ArmResult, Digest, Experiment, Lift, Method, PlacementResult, Rate, Report};
use serde::Deserialize;

use super::chart::Bar;
use super::figures::{Count, Moment, Share, signed};
use super::words::Words;
use crate::address::{see, with_query};
use crate::failure::{Failure, Reply};
use crate::form::{Posted, Query};
use crate::visit::Visit;

pub const PATH: &str = "/console/experiments";

/// Any visitor can name a placement, so an arm may have a great many.
const PLACEMENTS_SHOWN: usize = 12;

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Named {
    name: String,
}

#[derive(Deserialize)]
pub struct Design {
    name: String,
    control: Method,
    challenger: Method,
}

#[derive(Template)]
#[template(path = "console/experiments.html")]
struct View<'a> {
    t: Words,
    csrf: &'a str,
    all: &'a [Experiment],
    shown: Option<&'a Experiment>,
    digest: Option<Digest<Report>>,
}

pub async fn show(visit: Visit, Query(Named { name }): Query<Named>) -> Reply {
    let work = move |visit: &Visit| {
        let mut all = visit.service.experiments.all(visit.admin()?)?;
        all.sort_by_key(|experiment| std::cmp::Reverse(experiment.stopped.unwrap_or(Timestamp::MAX)));
        let shown = all.iter().find(|experiment| name.is_empty() || experiment.name == name);
        let digest = match shown {
            Some(shown) => visit.service.insight.recent_report(visit.admin()?, &shown.name)?,
            None if name.is_empty() => None,
            None => return Err(Failure::Missing),
        };
        super::page(visit, PATH, &View { t: Words::of(visit), csrf: &visit.csrf, all: &all, shown, digest })
    };
    visit.run(work).await
}

pub async fn start(Posted(visit, design): Posted<Design>) -> Reply<Response> {
    let arm = |name: &str, method| Arm { name: name.into(), weight: 1, method, variant: None };
    let arms = vec![arm("A", design.control), arm("B", design.challenger)];
    visit
        .run(move |visit| Ok(visit.service.experiments.start(visit.admin()?, design.name.trim(), arms)?))
        .await?;
    Ok(see(PATH))
}

pub async fn stop(Posted(visit, Named { name }): Posted<Named>) -> Reply<Response> {
    visit.run(move |visit| Ok(visit.service.experiments.stop(visit.admin()?, &name)?)).await?;
    Ok(see(PATH))
}

impl View<'_> {
    fn may_start(&self) -> bool {
        self.all.iter().all(|experiment| experiment.stopped.is_some())
    }

    fn address(&self, experiment: &Experiment) -> String {
        with_query(PATH, &[("name", &experiment.name)])
    }

    fn results(&self) -> impl Iterator<Item = (&Arm, &ArmResult)> {
        self.digest.iter().flat_map(|digest| digest.value.experiment.arms.iter().zip(&digest.value.results))
    }

    fn interval(&self, rate: &Rate) -> Bar {
        let most = self.results().map(|(_, result)| result.overall.high).fold(0.0, f64::max);
        Bar::interval(rate.low, rate.rate, rate.high, most)
    }

    fn has_placements(&self) -> bool {
        self.results().flat_map(|(_, result)| &result.placements).any(|found| found.placement.is_some())
    }

    /// The placements in which an arm was shown most.
    fn placements<'a>(&self, result: &'a ArmResult) -> Vec<&'a PlacementResult> {
        let mut placements = Vec::from_iter(&result.placements);
        placements.sort_by_key(|found| std::cmp::Reverse(found.rate.shown));
        placements.truncate(PLACEMENTS_SHOWN);
        placements
    }

    /// The class and the wording of what a difference from the control shows.
    fn verdict(&self, lift: &Lift) -> (&'static str, &'static str) {
        match lift {
            Lift { low, .. } if *low > 0.0 => ("good", self.t.ahead()),
            Lift { high, .. } if *high < 0.0 => ("bad", self.t.behind()),
            _ => ("quiet", self.t.undecided()),
        }
    }

    fn difference(&self, lift: &Lift) -> String {
        let [difference, low, high] =
            [lift.difference, lift.low, lift.high].map(|share| signed(100.0 * share));
        self.t.points(difference, low, high)
    }
}
