//! Snapshots as streams of rows.

use std::io::{self, Cursor, Read, Write};

use super::pool::Lease;
use super::rows;

/// Another transaction's commit may have to flush this much to the server's log before its own.
const PART_BYTES: usize = 1 << 20;

/// A snapshot's bytes, fetched a part at a time.
pub struct Download {
    view: Lease,
    name: String,
    next: i32,
    part: Cursor<Vec<u8>>,
}

impl Download {
    pub fn new(view: Lease, name: &str) -> Self {
        Self { view, name: name.into(), next: 0, part: Cursor::default() }
    }
}

impl Read for Download {
    fn read(&mut self, bytes: &mut [u8]) -> io::Result<usize> {
        if self.part.position() == self.part.get_ref().len() as u64 {
            let sql = "SELECT bytes FROM snapshots WHERE name = $1 AND part = $2";
            let mut found =
                self.view.rows(sql, &[&self.name, &self.next], rows::first).map_err(io::Error::other)?;
            (self.part, self.next) = (Cursor::new(found.pop().unwrap_or_default()), self.next + 1);
        }
        self.part.read(bytes)
    }
}

/// A snapshot's bytes, stored a part at a time. Flushing it stores the last.
pub struct Upload<'a> {
    transaction: &'a Lease,
    name: &'a str,
    next: i32,
    part: Vec<u8>,
}

impl<'a> Upload<'a> {
    pub fn new(transaction: &'a Lease, name: &'a str) -> Self {
        Self { transaction, name, next: 0, part: Vec::new() }
    }
}

impl Write for Upload<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if self.part.len() == PART_BYTES {
            self.flush()?;
        }
        let room = PART_BYTES - self.part.len();
        self.part.write(&bytes[..bytes.len().min(room)])
    }

    fn flush(&mut self) -> io::Result<()> {
        if !self.part.is_empty() {
            let sql = "INSERT INTO snapshots VALUES ($1, $2, $3)";
            self.transaction.run(sql, &[&self.name, &self.next, &self.part]).map_err(io::Error::other)?;
            self.part.clear();
            self.next += 1;
        }
        Ok(())
    }
}
