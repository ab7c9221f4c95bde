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
        bytes.extend(position.0.to_le_bytes());
        self.put_sealed(name, bytes)?;
        self.write(|writer| writer.tables.trim_changes(position, CHANGES_KEPT))
    }

    /// The snapshot of this name, unless there is none that this store's change log can bring up to date.
    pub fn snapshot(&self, name: &str) -> Result<Option<Snapshot>> {
        let Some(mut state) = self.sealed(name)? else { return Ok(None) };
        let position = Position(i64::from_le_bytes(pop(&mut state).ok_or_else(|| damaged(name))?));
        let fits = self.read()?.tables.last_change(position)? == position;
        Ok(fits.then_some(Snapshot { position, state }))
    }

    /// Replaces the model of this name, and tells followers so.
    pub fn publish(&self, name: &str, model: Vec<u8>) -> Result<()> {
        self.put_sealed(name, model)?;
        self.write(|writer| {
            writer.announce(name);
            Ok(())
        })
    }

    /// The model that was last published under this name.
    pub fn published(&self, name: &str) -> Result<Option<Vec<u8>>> {
        self.sealed(name)
    }

    /// Stores bytes with the store's identity and a checksum.
    fn put_sealed(&self, name: &str, mut bytes: Vec<u8>) -> Result<()> {
        bytes.extend(self.read()?.tables.identity()?.to_le_bytes());
        bytes.extend(blake3::hash(&bytes).as_bytes());
        self.database.put_snapshot(name, &bytes)
    }

    /// The bytes of this name, unless there are none or they are another store's.
    fn sealed(&self, name: &str) -> Result<Option<Vec<u8>>> {
        let Some(mut bytes) = self.database.snapshot(name)? else { return Ok(None) };
        if pop(&mut bytes).map(blake3::Hash::from_bytes) != Some(blake3::hash(&bytes)) {
            return Err(damaged(name));
        }
        let identity = i64::from_le_bytes(pop(&mut bytes).ok_or_else(|| damaged(name))?);
        Ok((identity == self.read()?.tables.identity()?).then_some(bytes))
    }
}

fn damaged(name: &str) -> Error {
    Error::Damaged(format!("the snapshot {name:?} does not match its checksum"))
}

fn pop<const N: usize>(bytes: &mut Vec<u8>) -> Option<[u8; N]> {
    let last = *bytes.last_chunk()?;
    bytes.truncate(bytes.len() - N);
    Some(last)
}
