//! Each process that keeps an index in a folder has a slot there: a lock, and the files named after it.
//!
//! So several nodes can share a folder, and it can be the store's own, which stays free of subfolders.

use std::fs::{self, DirBuilder, File, OpenOptions, TryLockError};
use std::io;
use std::path::{Path, PathBuf};

const STEM: &str = "search-";
const LOCK_ENDING: &str = ".lock";

/// The right to a slot, until this is dropped or the process dies.
pub(crate) struct Claim {
    pub slot: Slot,
    _lock: File,
}

/// The files in a folder whose names have one prefix.
#[derive(Clone, Debug)]
pub(crate) struct Slot {
    folder: PathBuf,
    prefix: String,
}

impl Claim {
    /// The first slot that is free, so that a node that restarts finds its index again.
    pub fn first_free(folder: &Path) -> io::Result<Self> {
        let mut builder = DirBuilder::new();
        #[cfg(unix)]
        std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
        builder.recursive(true).create(folder)?;
        let mut number = 0;
        loop {
            if let Some(claim) = Self::if_free(folder, number)? {
                return Ok(claim);
            }
            number += 1;
        }
    }

    fn if_free(folder: &Path, number: u32) -> io::Result<Option<Self>> {
        let lock = private_file().create(true).open(folder.join(format!("{STEM}{number}{LOCK_ENDING}")))?;
        let slot = Slot { folder: folder.into(), prefix: format!("{STEM}{number}-") };
        match lock.try_lock() {
            Ok(()) => Ok(Some(Self { slot, _lock: lock })),
            Err(TryLockError::WouldBlock) => Ok(None),
            Err(TryLockError::Error(error)) => Err(error),
        }
    }
}

impl Slot {
    pub fn folder(&self) -> &Path {
        &self.folder
    }

    /// What the file that tantivy knows by this name is called in the folder.
    pub fn file_name(&self, name: &Path) -> PathBuf {
        format!("{}{}", self.prefix, name.display()).into()
    }

    pub fn path(&self, name: &Path) -> PathBuf {
        self.folder.join(self.file_name(name))
    }

    /// Deletes the slot's files that are picked by their names in tantivy.
    pub fn delete_files(&self, is_picked: impl Fn(&Path) -> bool) -> io::Result<()> {
        for name in names_after(&self.folder, &self.prefix)? {
            if is_picked(name.as_ref()) {
                fs::remove_file(self.path(name.as_ref()))?;
            }
        }
        Ok(())
    }

    /// Deletes the indexes of nodes that are not running, as nobody else would carry an erasure to them.
    pub fn clear_idle_slots(&self) -> io::Result<()> {
        for name in names_after(&self.folder, STEM)? {
            if let Some(Ok(number)) = name.strip_suffix(LOCK_ENDING).map(str::parse)
                && let Some(idle) = Claim::if_free(&self.folder, number)?
            {
                idle.slot.delete_files(|_| true)?;
            }
        }
        Ok(())
    }
}

/// Options for writing a file that other users of the machine cannot read.
pub(crate) fn private_file() -> OpenOptions {
    let mut options = OpenOptions::new();
    options.write(true);
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    options
}

/// The rest of each name in the folder that starts with `prefix`.
fn names_after(folder: &Path, prefix: &str) -> io::Result<Vec<String>> {
    let mut names = Vec::new();
    for entry in fs::read_dir(folder)? {
        let name = entry?.file_name();
        names.extend(name.to_str().and_then(|name| name.strip_prefix(prefix)).map(String::from));
    }
    Ok(names)
}
