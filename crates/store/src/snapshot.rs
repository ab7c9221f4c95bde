use std::io::{self, Read, Write};

use crate::change::Change;
use crate::sealed::{Sealing, Unsealing};
use crate::{Position, Presence, REPLAYING, Result, Store};

/// The changes kept from before a snapshot, for followers that are a little behind it.
const CHANGES_KEPT: usize = 10_000;
/// The changes trimmed in one transaction.
const TRIM_BATCH: usize = 1000;

/// The right to store snapshots, and models that hold anything of a reader. One thread of one process has it at a time.
///
/// Whoever takes it catches up with the change log before saving. So once an erasure has had a turn, nothing older
/// than that erasure can be stored.
pub struct SavingTurn {
    _lock: Presence,
}

impl Store {
    /// Waits for the turn.
    pub fn saving_turn(&self) -> Result<SavingTurn> {
        Ok(SavingTurn { _lock: self.database.lock_snapshots()? })
    }

    /// Replaces the snapshot of this name, and trims the change log behind it unless somebody is [`REPLAYING`].
    ///
    /// A snapshot is state that was derived from the store up to `position`, in its maker's own format. It can
    /// run to gigabytes, so it is written and read as a stream.
    pub fn save_snapshot(
        &self,
        name: &str,
        position: Position,
        write: impl FnOnce(&mut Sealing) -> io::Result<()>,
    ) -> Result<()> {
        self.put_sealed(name, |out| out.write_all(&position.0.to_le_bytes()).and_then(|()| write(out)))?;
        while !self.is_attended(REPLAYING)? {
            let trimmed =
                self.write(|writer| writer.tables.trim_changes(position, CHANGES_KEPT, TRIM_BATCH))?;
            if trimmed < TRIM_BATCH {
                break;
            }
        }
        Ok(())
    }

    /// What `read` makes of the snapshot of this name, given its bytes and their number, with the position to
    /// follow from. There is none unless this store's change log can bring it up to date.
    ///
    /// Damage is found only at the end, so `read` must bear any bytes.
    pub fn snapshot<T>(
        &self,
        name: &str,
        read: impl FnOnce(&mut Unsealing, usize) -> T,
    ) -> Result<Option<(T, Position)>> {
        let found = self.sealed(name, |bytes, length| {
            let mut position = [0; 8];
            bytes.read_exact(&mut position)?;
            Ok((read(bytes, length - position.len()), Position(i64::from_le_bytes(position))))
        })?;
        let Some((state, position)) = found else { return Ok(None) };
        Ok((self.read()?.tables.last_change(position)? == position).then_some((state, position)))
    }

    /// The names of all snapshots and models, in order.
    pub fn snapshot_names(&self) -> Result<Vec<String>> {
        let mut names = self.database.snapshot_names()?;
        names.sort_unstable();
        names.dedup();
        Ok(names)
    }

    /// Deletes the snapshot or model of this name, if there is one.
    pub fn delete_snapshot(&self, name: &str) -> Result<()> {
        self.database.delete_snapshot(name)
    }

    /// Replaces the model of this name, and tells nobody.
    pub fn save_model(&self, name: &str, write: impl FnOnce(&mut Sealing) -> io::Result<()>) -> Result<()> {
        self.put_sealed(name, write)
    }

    /// Replaces the model of this name, and tells followers so.
    pub fn publish(&self, name: &str, model: &[u8]) -> Result<()> {
        self.save_model(name, |out| out.write_all(model))?;
        self.write(|writer| {
            writer.announce(Change::Published(name.into()));
            Ok(())
        })
    }

    /// The model that was last saved or published under this name.
    pub fn published(&self, name: &str) -> Result<Option<Vec<u8>>> {
        self.sealed(name, |bytes, length| {
            let mut model = Vec::with_capacity(length);
            bytes.read_to_end(&mut model).map(|_| model)
        })
    }
}
