//! How far `blend` has learnt, and what moves its scores.

use askama::Template;
use newsvane_engine::RankerView;
use newsvane_service::{Digest, SignalStrength, Signals};

use super::chart::Bar;
use super::figures::{Count, Moment};
use super::words::Words;
use crate::failure::Reply;
use crate::visit::Visit;

pub const PATH: &str = "/console/ranker";

#[derive(Template)]
#[template(path = "console/ranker.html")]
struct View {
    t: Words,
    rankers: RankerView,
    digest: Option<Digest<Signals>>,
}

pub async fn show(visit: Visit) -> Reply {
    let work = |visit: &Visit| {
        let (service, admin) = (&visit.service, visit.admin()?);
        let (rankers, digest) = (service.insight.rankers(admin)?, service.insight.recent_signals(admin)?);
        super::page(visit, PATH, &View { t: Words::of(visit), rankers, digest })
    };
    visit.run(work).await
}

impl View {
    fn strengths(&self) -> impl Iterator<Item = (&SignalStrength, Bar)> {
        let all = self.digest.as_ref().map_or(&[][..], |digest| &digest.value.strengths);
        all.iter().map(|strength| (strength, Bar::of(strength.mean, all[0].mean)))
    }
}
