//! Writing, replacing and deleting large files beside a database that is in use.
//!
//! A commit waits for whatever else the file system's journal has to do. So a file reaches the disk, and
//! leaves it, a little at a time.

use std::fs::{self, DirBuilder, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use super::locks;
use crate::Result;

pub const DRAFT_ENDING: &str = ".partial";
const FLUSH_BYTES: usize = 1 << 20;
const RELEASE_BYTES: u64 = 4 << 20;

/// A file that is flushed to disk as it is written.
pub struct Paced {
    file: File,
    unflushed: usize,
}

impl Paced {
    pub fn create(path: &Path) -> io::Result<Self> {
        Ok(Self { file: File::create(path)?, unflushed: 0 })
    }
}

impl Write for Paced {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if self.unflushed == FLUSH_BYTES {
            self.flush()?;
        }
        let room = FLUSH_BYTES - self.unflushed;
        let written = self.file.write(&bytes[..bytes.len().min(room)])?;
        self.unflushed += written;
        Ok(written)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.unflushed = 0;
        self.file.sync_data()
    }
}

/// What people read is nobody else's business, so other users of the machine are kept out.
pub fn make_private_folder(folder: &Path) -> Result<()> {
    let mut builder = DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    Ok(builder.recursive(true).create(folder)?)
}

/// Opens a file, which stays whole for this reader even if it is replaced or deleted.
pub fn open(path: &Path) -> io::Result<Option<File>> {
    loop {
        let Some(file) = if_found(File::open(path))? else { return Ok(None) };
        if locks::is_won(file.try_lock_shared())? && has_a_name(&file)? {
            return Ok(Some(file));
        }
    }
}

/// Has `write` make a draft, which takes the name `path` only once it is whole and on disk.
pub fn replace(path: &Path, write: impl FnOnce(&Path) -> Result<()>) -> Result<()> {
    let draft = draft_of(path);
    delete(&draft)?;
    File::create(&draft)?;
    let outcome = write(&draft).and_then(|()| {
        File::options().write(true).open(&draft)?.sync_all()?;
        Ok(displace(path, || fs::rename(&draft, path))?)
    });
    if outcome.is_err() {
        // It may be what filled the disk. If it cannot be removed, the next draft replaces it.
        let _ = delete(&draft);
    }
    outcome
}

pub fn draft_of(path: &Path) -> PathBuf {
    path.with_added_extension(DRAFT_ENDING.trim_start_matches('.'))
}

/// Deletes a file, if it is there.
pub fn delete(path: &Path) -> io::Result<()> {
    displace(path, || if_found(fs::remove_file(path)).map(drop))
}

/// Has `unlink` take a name from its file, and then frees that file's space.
fn displace(path: &Path, unlink: impl FnOnce() -> io::Result<()>) -> io::Result<()> {
    // Held open, or it would all be freed at once.
    let old = File::options().write(true).open(path);
    unlink()?;
    #[cfg(unix)]
    File::open(path.with_file_name("."))?.sync_all()?;
    old.map_or(Ok(()), |old| release(&old))
}

fn release(file: &File) -> io::Result<()> {
    // Somebody may have a hard link to it, or be reading it.
    if has_a_name(file)? || !locks::is_won(file.try_lock())? {
        return Ok(());
    }
    let mut length = file.metadata()?.len();
    while length > RELEASE_BYTES {
        length -= RELEASE_BYTES;
        file.set_len(length)?;
        file.sync_data()?;
    }
    Ok(())
}

#[cfg(unix)]
fn has_a_name(file: &File) -> io::Result<bool> {
    Ok(std::os::unix::fs::MetadataExt::nlink(&file.metadata()?) > 0)
}

#[cfg(not(unix))]
fn has_a_name(_: &File) -> io::Result<bool> {
    Ok(true)
}

fn if_found<T>(outcome: io::Result<T>) -> io::Result<Option<T>> {
    match outcome {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
        outcome => outcome.map(Some),
    }
}
