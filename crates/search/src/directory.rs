//! Where and how tantivy's files are written.
//!
//! Tantivy's own directory syncs to disk twice for each file, and the store's commits would queue
//! behind those. This one promises no durability: after a power cut, the checksums show what was lost.

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use tantivy::HasLen;
use tantivy::directory::error::{DeleteError, LockError, OpenReadError, OpenWriteError};
use tantivy::directory::{
    AntiCallToken, Directory, DirectoryLock, FileHandle, FileSlice, Lock, MmapDirectory, OwnedBytes,
    TerminatingWrite, WatchCallback, WatchHandle, WritePtr,
};

use crate::slot::{Slot, private_file};

const SYNC_BYTES: usize = 1 << 20;

/// The files of one slot.
#[derive(Clone, Debug)]
pub(crate) struct SlotDirectory {
    slot: Slot,
    folder: MmapDirectory,
}

impl SlotDirectory {
    pub fn open(slot: &Slot) -> tantivy::Result<Self> {
        Ok(Self { slot: slot.clone(), folder: MmapDirectory::open(slot.folder())? })
    }
}

impl Directory for SlotDirectory {
    fn get_file_handle(&self, name: &Path) -> Result<Arc<dyn FileHandle>, OpenReadError> {
        if !name.extension().is_some_and(|ending| ending == "idx" || ending == "pos") {
            return self.folder.get_file_handle(&self.slot.file_name(name));
        }
        match FileSlice::open(&self.slot.path(name)) {
            Ok(file) => Ok(Arc::new(Unmapped(file))),
            Err(error) => Err(OpenReadError::wrap_io_error(error, name.into())),
        }
    }

    fn delete(&self, name: &Path) -> Result<(), DeleteError> {
        // Only this makes it forget the files that are no longer mapped.
        self.folder.get_cache_info();
        self.folder.delete(&self.slot.file_name(name))
    }

    fn exists(&self, name: &Path) -> Result<bool, OpenReadError> {
        self.folder.exists(&self.slot.file_name(name))
    }

    fn open_write(&self, name: &Path) -> Result<WritePtr, OpenWriteError> {
        match private_file().create_new(true).open(self.slot.path(name)) {
            Ok(file) => Ok(BufWriter::new(Box::new(PacedFile { file, unsynced: 0 }))),
            Err(error) if error.kind() == io::ErrorKind::AlreadyExists => {
                Err(OpenWriteError::FileAlreadyExists(name.into()))
            }
            Err(error) => Err(OpenWriteError::wrap_io_error(error, name.into())),
        }
    }

    fn atomic_read(&self, name: &Path) -> Result<Vec<u8>, OpenReadError> {
        self.folder.atomic_read(&self.slot.file_name(name))
    }

    fn atomic_write(&self, name: &Path, bytes: &[u8]) -> io::Result<()> {
        let path = self.slot.path(name);
        let draft = path.with_added_extension("partial");
        private_file().create(true).truncate(true).open(&draft)?.write_all(bytes)?;
        fs::rename(draft, path)
    }

    fn sync_directory(&self) -> io::Result<()> {
        Ok(())
    }

    fn acquire_lock(&self, lock: &Lock) -> Result<DirectoryLock, LockError> {
        let filepath = self.slot.file_name(&lock.filepath);
        self.folder.acquire_lock(&Lock { filepath, is_blocking: lock.is_blocking })
    }

    /// Nobody else writes to the slot.
    fn watch(&self, _: WatchCallback) -> tantivy::Result<WatchHandle> {
        Ok(WatchHandle::empty())
    }
}

/// Postings or positions, which are most of the index and are read a term at a time.
///
/// If they were mapped, a merge would add all that it reads to the process's resident memory.
#[derive(Debug)]
struct Unmapped(FileSlice);

impl HasLen for Unmapped {
    fn len(&self) -> usize {
        self.0.len()
    }
}

impl FileHandle for Unmapped {
    fn read_bytes(&self, range: Range<usize>) -> io::Result<OwnedBytes> {
        // Tantivy's own handle refuses an empty range.
        if range.is_empty() { Ok(OwnedBytes::empty()) } else { self.0.read_bytes_slice(range) }
    }
}

/// A large file reaches the disk a little at a time, so that no commit of the store waits for all of it.
struct PacedFile {
    file: File,
    unsynced: usize,
}

impl Write for PacedFile {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if self.unsynced >= SYNC_BYTES {
            self.file.sync_data()?;
            self.unsynced = 0;
        }
        let written = self.file.write(bytes)?;
        self.unsynced += written;
        Ok(written)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl TerminatingWrite for PacedFile {
    fn terminate_ref(&mut self, _: AntiCallToken) -> io::Result<()> {
        Ok(())
    }
}
