//! Making a store from a backup. SQLite may write to any database that it opens, so it is given only a copy.

use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};

use super::pool::connect;
use super::{FILE, READER_CACHE_MIB, Sqlite, files, make_store_file, migrations};
use crate::{Error, Result};

pub fn restore(backup: &Path, folder: &Path) -> Result<()> {
    if !Sqlite::exists(backup) {
        return Err(Error::Missing(backup.display().to_string()));
    }
    let original = backup.join(FILE);
    make_store_file(folder, |draft| {
        copy(&original, draft)?;
        // A copy of a data folder has its latest writes there.
        files::delete(&write_ahead_log(draft))?;
        if write_ahead_log(&original).exists() {
            copy(&write_ahead_log(&original), &write_ahead_log(draft))?;
        }
        let connection = connect(draft, READER_CACHE_MIB)?;
        // This moves the log into the file, which alone is kept.
        connection.pragma_update(None, "journal_mode", "DELETE")?;
        let verdict: String = connection.query_row("PRAGMA integrity_check(1)", [], |row| row.get(0))?;
        if verdict != "ok" {
            return Err(Error::Damaged(verdict));
        }
        migrations::pending(&connection).map(drop)
    })
}

/// Unlike `fs::copy`, this does not carry over the permissions of a read-only file.
fn copy(from: &Path, to: &Path) -> io::Result<u64> {
    io::copy(&mut File::open(from)?, &mut File::create(to)?)
}

fn write_ahead_log(file: &Path) -> PathBuf {
    let mut name = file.as_os_str().to_owned();
    name.push("-wal");
    name.into()
}
