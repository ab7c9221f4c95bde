//! What the operator wants to know, without reading the log while they wait.
//!
//! Traffic is counted as events are taken in. Anything slower is a [`Digest`], worked out in the background.

mod digest;
mod faults;
mod hourly;
mod signals;
mod traffic;

use std::sync::Arc;

pub use self::digest::Digest;
use self::digest::Digests;
pub(crate) use self::hourly::HourlyCounts;
pub use self::hourly::{Clicks, Counts};
pub use self::signals::{SignalStrength, Signals};
pub use self::traffic::{Period, Traffic};
use crate::access::invited::is_invited;
use crate::{Admin, Experiments, Lists, Node, Report, Result};

/// The console's figures.
pub struct Insight {
    node: Arc<Node>,
    experiments: Arc<Experiments>,
    lists: Arc<Lists>,
    reports: Digests<String, Report>,
    signals: Digests<(), Signals>,
}

impl Insight {
    pub(crate) fn new(node: Arc<Node>, experiments: Arc<Experiments>, lists: Arc<Lists>) -> Self {
        Self { node, experiments, lists, reports: Digests::default(), signals: Digests::default() }
    }

    /// A recent [`Experiments::report`], or none until the first is ready.
    pub fn recent_report(&self, _: &Admin, experiment: &str) -> Result<Option<Digest<Report>>> {
        crate::experiments::find(&self.node.read()?, experiment)?;
        Ok(self.reports.ask(experiment.into()))
    }

    /// What has lately moved `blend`'s scores most, or nothing until that is first worked out.
    pub fn recent_signals(&self, _: &Admin) -> Result<Option<Digest<Signals>>> {
        let Some(mut digest) = self.signals.ask(()) else { return Ok(None) };
        // A reader may have been erased since.
        let view = self.node.read()?;
        for reader in std::mem::take(&mut digest.value.examples) {
            let is_shown = view.knows_reader(&reader)? && !is_invited(&view, &reader)?;
            digest.value.examples.extend(is_shown.then_some(reader));
        }
        Ok(Some(digest))
    }

    /// How far `blend`'s rankers have come, with every event that has been acknowledged.
    pub fn rankers(&self, _: &Admin) -> Result<newsvane_engine::RankerView> {
        self.node.train()?;
        Ok(self.node.rankers())
    }

    pub(crate) fn work_out_signals(&self) -> Result<()> {
        self.signals.work_out(|()| self.sample_signals())
    }

    pub(crate) fn work_out_reports(&self) -> Result<()> {
        self.reports.work_out(|name| self.experiments.report(&Admin::operator(), name))
    }
}
