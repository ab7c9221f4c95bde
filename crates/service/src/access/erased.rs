//! The readers who have been erased, whose earlier credentials are void.
//!
//! Any sort of credential can be ended in this way, by carrying the [`Pass`] that its reader had when it was issued.

use foldhash::HashMap;
use newsvane_store::{Pass, Tombstone, View};
use parking_lot::{Mutex, RwLock};

use crate::Result;

#[derive(Default)]
pub(super) struct Erased {
    /// The serial of each one's last erasure.
    serials: RwLock<HashMap<Tombstone, i64>>,
    /// The serial up to which they have been read.
    known: Mutex<i64>,
}

impl Erased {
    pub fn refresh(&self, view: &View) -> Result<()> {
        let mut known = self.known.lock();
        let erasures = view.erasures_after(*known)?;
        if let Some(last) = erasures.last() {
            self.serials.write().extend(erasures.iter().map(|erasure| (erasure.reader, erasure.serial)));
            *known = last.serial;
        }
        Ok(())
    }

    /// The serial of a reader's last erasure, or 0, as far as this node has heard.
    pub fn serial(&self, reader: Tombstone) -> i64 {
        self.serials.read().get(&reader).copied().unwrap_or(0)
    }

    /// A write asks the store again, in its transaction.
    pub fn voids(&self, pass: Pass) -> bool {
        self.serial(pass.reader) > pass.serial
    }
}
