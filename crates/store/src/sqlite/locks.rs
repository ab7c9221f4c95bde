//! Locks on files, which the system frees when their process dies.

use std::fs::{File, TryLockError};
use std::io;
use std::path::Path;

/// Waits for the lock of this name.
pub fn exclusive(folder: &Path, name: &str) -> io::Result<File> {
    let file = open(folder, name)?;
    file.lock()?;
    Ok(file)
}

/// The lock of this name, unless it is held.
pub fn try_exclusive(folder: &Path, name: &str) -> io::Result<Option<File>> {
    let file = open(folder, name)?;
    Ok(is_won(file.try_lock())?.then_some(file))
}

pub fn shared(folder: &Path, name: &str) -> io::Result<File> {
    let file = open(folder, name)?;
    file.lock_shared()?;
    Ok(file)
}

pub fn is_held(folder: &Path, name: &str) -> io::Result<bool> {
    // The only way to tell is to take the lock, so those who ask take turns, or they would find each other.
    let _turn = exclusive(folder, "probe")?;
    let Some(file) = try_exclusive(folder, name)? else { return Ok(true) };
    file.unlock()?;
    Ok(false)
}

pub fn is_won(attempt: Result<(), TryLockError>) -> io::Result<bool> {
    match attempt {
        Ok(()) => Ok(true),
        Err(TryLockError::WouldBlock) => Ok(false),
        Err(TryLockError::Error(error)) => Err(error),
    }
}

fn open(folder: &Path, name: &str) -> io::Result<File> {
    File::create(folder.join(format!("{name}.lock")))
}
