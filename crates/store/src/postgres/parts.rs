use std::io::{self, Cursor, Read};

use super::pool::Lease;
use super::rows;

/// A snapshot's bytes, fetched a part at a time.
pub struct Parts {
    view: Lease,
    name: String,
    next: i32,
    part: Cursor<Vec<u8>>,
}

impl Parts {
    pub fn new(view: Lease, name: &str) -> Self {
        Self { view, name: name.into(), next: 0, part: Cursor::default() }
    }
}

impl Read for Parts {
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
