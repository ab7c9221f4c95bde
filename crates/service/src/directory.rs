use newsvane_store::Writer;

use crate::access::{Keyring, SignOuts};
use crate::{Experiment, Result, Service};

/// The few choices that every request consults, held whole in memory.
#[derive(Default)]
pub(crate) struct Directory {
    pub keyring: Keyring,
    pub sign_outs: SignOuts,
    /// The experiment that is running.
    pub experiment: Option<Experiment>,
}

impl Service {
    /// Writes keys, sign-outs or experiments, which are in force when this returns.
    pub(crate) fn write_directory<T>(&self, work: impl FnOnce(&mut Writer) -> Result<T>) -> Result<T> {
        let outcome = self.store.write(work)?;
        self.refresh_directory()?;
        Ok(outcome)
    }

    pub(crate) fn refresh_directory(&self) -> Result<()> {
        // Refreshes take turns, so an older reading never replaces a newer one. Requests do not wait for them.
        let turn = self.directory.upgradable_read();
        let view = self.store.read()?;
        let keyring = Keyring::load(&view, self.supplied_key)?;
        let sign_outs = turn.sign_outs.refreshed(&view)?;
        let experiment = Experiment::running(&view)?;
        *parking_lot::RwLockUpgradableReadGuard::upgrade(turn) = Directory { keyring, sign_outs, experiment };
        Ok(())
    }
}
