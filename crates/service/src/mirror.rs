use parking_lot::{RwLock, RwLockReadGuard, RwLockUpgradableReadGuard};

use crate::Result;

/// A copy in memory of a few stored rows that every request consults.
#[derive(Default)]
pub(crate) struct Mirror<T>(RwLock<T>);

impl<T> Mirror<T> {
    pub fn read(&self) -> RwLockReadGuard<'_, T> {
        self.0.read()
    }

    /// Replaces the copy with what `load` reads, given the old one. Requests do not wait for the reading.
    ///
    /// Refreshes take turns. So if `load` opens its own view, an older reading never replaces a newer one.
    pub fn refresh(&self, load: impl FnOnce(&T) -> Result<T>) -> Result<()> {
        let turn = self.0.upgradable_read();
        let fresh = load(&turn)?;
        *RwLockUpgradableReadGuard::upgrade(turn) = fresh;
        Ok(())
    }
}
