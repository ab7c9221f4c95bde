use crate::{Error, Position, Result, Store};

/// The changes kept from before a snapshot, for followers that are a little behind it.
const CHANGES_KEPT: usize = 10_000;

/// State that was derived from the store up to some position, saved to spare a replay.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Snapshot {
    /// Following from here brings the state up to date.
    pub position: Position,
    /// The state, in its maker's own format.
    pub state: Vec<u8>,
}

impl Store {
    /// Replaces the snapshot of this name, and trims the change log behind it.
    pub fn save_snapshot(&self, name: &str, Snapshot { position, state: mut bytes }: Snapshot) -> Result<()> {
        bytes.extend(self.read()?.tables.identity()?.to_le_bytes());
        bytes.extend(position.0.to_le_bytes());
        bytes.extend(blake3::hash(&bytes).as_bytes());
        self.database.put_snapshot(name, &bytes)?;
        self.write(|writer| writer.tables.trim_changes(position, CHANGES_KEPT))
    }

    /// The snapshot of this name, unless there is none that this store's change log can bring up to date.
    pub fn snapshot(&self, name: &str) -> Result<Option<Snapshot>> {
        let Some(mut state) = self.database.snapshot(name)? else { return Ok(None) };
        let damaged = || Error::Damaged(format!("the snapshot {name:?} does not match its checksum"));
        let checksum = pop(&mut state).ok_or_else(damaged)?;
        if blake3::hash(&state) != blake3::Hash::from_bytes(checksum) {
            return Err(damaged());
        }
        let position = Position(i64::from_le_bytes(pop(&mut state).ok_or_else(damaged)?));
        let identity = i64::from_le_bytes(pop(&mut state).ok_or_else(damaged)?);
        let tables = self.read()?.tables;
        let fits = identity == tables.identity()? && tables.last_change(position)? == position;
        Ok(fits.then_some(Snapshot { position, state }))
    }
}

fn pop<const N: usize>(bytes: &mut Vec<u8>) -> Option<[u8; N]> {
    let last = *bytes.last_chunk()?;
    bytes.truncate(bytes.len() - N);
    Some(last)
}
