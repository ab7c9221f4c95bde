//! Files that a command writes.

use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, ensure};

const BUFFER_BYTES: usize = 64 << 10;

/// A file to write, whose errors name it. Create it before a long run, so that a bad path costs nothing.
pub struct Output<'a> {
    path: &'a Path,
    file: BufWriter<File>,
}

impl<'a> Output<'a> {
    /// Refuses to replace any of `inputs`.
    pub fn create(path: &'a Path, inputs: &[PathBuf]) -> anyhow::Result<Self> {
        if let Ok(existing) = path.canonicalize() {
            let is_input =
                inputs.iter().any(|input| input.canonicalize().is_ok_and(|input| input == existing));
            ensure!(!is_input, "{} is part of the input: write to another file", path.display());
        }
        let file = File::create(path).with_context(|| format!("cannot create {}", path.display()))?;
        Ok(Self { path, file: BufWriter::with_capacity(BUFFER_BYTES, file) })
    }

    pub fn fill(mut self, write: impl FnOnce(&mut BufWriter<File>) -> io::Result<()>) -> anyhow::Result<()> {
        let written = write(&mut self.file).and_then(|()| self.file.flush());
        written.with_context(|| format!("cannot write {}", self.path.display()))?;
        eprintln!("Wrote {}", self.path.display());
        Ok(())
    }
}
