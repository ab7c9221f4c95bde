use std::fs::File;
use std::io::{self, Write};
use std::sync::OnceLock;
use std::time::Instant;

use newsvane_engine::Engine;
use newsvane_store::{Position, Store, Unsealing};

use super::{Facts, Memory, Replica};
use crate::insight::HourlyCounts;
use crate::{Error, Result};

impl Replica {
    /// The state in the stored snapshot, if there is one that is whole and fits.
    pub(super) fn read_snapshot(&self, store: &Store) -> Option<(Memory, Position)> {
        let read = || {
            // Even if there is no snapshot: by the time that one is saved, an upgrade may have replaced the file.
            let maker = self.maker()?;
            let decode = |bytes: &mut Unsealing, length| {
                // Room for all of its text. The pages that are not used cost nothing.
                let mut scratch = vec![0; length];
                let (made_by, rest): ([u8; blake3::OUT_LEN], _) =
                    postcard::from_io((bytes, scratch.as_mut_slice()))?;
                (maker == made_by).then(|| postcard::from_io(rest).map(|(state, _)| state)).transpose()
            };
            let Some((state, position)) = store.snapshot(&self.name, decode)? else { return Ok(None) };
            let Some::<(Facts, HourlyCounts, Engine)>((facts, hourly, engine)) =
                state.map_err(Error::internal)?
            else {
                tracing::info!(engine = self.name, "the snapshot is of another build, settings or clock");
                return Ok(None);
            };
            tracing::info!(engine = self.name, "loaded a snapshot");
            *self.saved.lock() = Some(position);
            let memory = Memory::new(engine, facts, self.memory.clock);
            *memory.hourly.lock() = hourly;
            Ok(Some((memory, position)))
        };
        read().unwrap_or_else(|error: Error| {
            tracing::warn!(engine = self.name, %error, "the snapshot cannot be used, so the log is replayed");
            None
        })
    }

    /// Saves the state, if it has moved on. Writes wait while it is encoded, but questions do not.
    pub fn save_snapshot(&self, store: &Store) -> Result<()> {
        let (mut saved, maker) = (self.saved.lock(), self.maker()?);
        let guard = self.position.lock();
        let Some(position) = guard.filter(|&position| *saved != Some(position)) else { return Ok(()) };
        let began = Instant::now();
        store.save_snapshot(&self.name, position, |out| {
            let _position = guard;
            let hourly = self.memory.hourly.lock().clone();
            let state = (maker.as_bytes(), self.memory.facts(), hourly, &*self.memory.engine.read());
            // The encoder says only that writing failed. Flushing again tells why.
            postcard::to_io(&state, &mut *out)
                .map(drop)
                .or_else(|error| out.flush().and(Err(io::Error::other(error))))
        })?;
        tracing::info!(engine = self.name, seconds = began.elapsed().as_secs_f64(), "saved a snapshot");
        *saved = Some(position);
        Ok(())
    }

    pub fn has_snapshot(&self) -> bool {
        self.saved.lock().is_some()
    }

    /// A hash of everything besides the log that the state depends on.
    pub(super) fn maker(&self) -> Result<blake3::Hash> {
        let settings = serde_json::to_vec(&(&self.settings, self.memory.clock)).map_err(Error::internal)?;
        Ok(blake3::keyed_hash(program()?.as_bytes(), &settings))
    }
}

/// A hash of the running program. Any change to the engine changes it, with no version for anyone to forget.
fn program() -> Result<blake3::Hash> {
    static HASH: OnceLock<io::Result<blake3::Hash>> = OnceLock::new();
    let hash = || Ok(blake3::Hasher::new().update_reader(File::open(std::env::current_exe()?)?)?.finalize());
    HASH.get_or_init(hash).as_ref().copied().map_err(Error::internal)
}
