//! What the operator wants to know, without reading the log while they wait.
//!
//! Traffic is counted as events are taken in. Anything slower is a [`Digest`], worked out in the background.

mod digest;
mod signals;
mod tally;
mod traffic;

pub use self::digest::Digest;
use self::digest::Digests;
pub use self::signals::{SignalStrength, Signals};
pub(crate) use self::tally::Tally;
pub use self::tally::{Clicks, Counts};
pub use self::traffic::{Period, Traffic};
use crate::{Caller, Report, Result, Service};

#[derive(Default)]
pub(crate) struct Insights {
    reports: Digests<String, Report>,
    signals: Digests<(), Signals>,
}

impl Service {
    /// A recent [`experiment_report`](Self::experiment_report), or none until the first is ready. Admin only.
    pub fn recent_report(&self, caller: &Caller, experiment: &str) -> Result<Option<Digest<Report>>> {
        caller.require_admin()?;
        crate::experiments::find(&self.store.read()?, experiment)?;
        Ok(self.insights.reports.ask(experiment.into()))
    }

    /// What has lately moved `blend`'s scores most, or nothing until that is first worked out. Admin only.
    pub fn recent_signals(&self, caller: &Caller) -> Result<Option<Digest<Signals>>> {
        caller.require_admin()?;
        let Some(mut digest) = self.insights.signals.ask(()) else { return Ok(None) };
        // A reader may have been erased since.
        let view = self.store.read()?;
        for reader in std::mem::take(&mut digest.value.examples) {
            digest.value.examples.extend(view.knows_reader(&reader)?.then_some(reader));
        }
        Ok(Some(digest))
    }

    /// How far `blend`'s rankers have come. Admin only.
    pub fn rankers(&self, caller: &Caller) -> Result<newsvane_engine::RankerView> {
        caller.require_admin()?;
        Ok(self.main.memory.engine.read().rankers())
    }

    pub(crate) fn work_out_signals(&self) -> Result<()> {
        self.insights.signals.work_out(|()| self.sample_signals())
    }

    pub(crate) fn work_out_reports(&self) -> Result<()> {
        self.insights.reports.work_out(|name| self.experiment_report(name))
    }
}
