use std::fs::File;
use std::io::{self, BufRead, BufReader};
use std::path::Path;

use ring::digest::{Context, SHA1_FOR_LEGACY_USE_ONLY, SHA256};

const BUFFER_BYTES: usize = 256 << 10;

/// A file's hash, in hexadecimal digits. The hub gives it as the file's ETag.
pub enum Checksum {
    /// That of a large file, which is kept outside Git.
    Sha256(String),
    /// Git's name for a small file.
    GitBlob(String),
}

impl Checksum {
    pub fn from_etag(etag: &str) -> Option<Self> {
        let digits = etag.trim_start_matches("W/").trim_matches('"').to_ascii_lowercase();
        match digits.len() {
            64 => Some(Self::Sha256(digits)),
            40 => Some(Self::GitBlob(digits)),
            _ => None,
        }
    }

    pub fn matches(&self, path: &Path) -> io::Result<bool> {
        let file = File::open(path)?;
        let (algorithm, header, expected) = match self {
            Self::Sha256(digits) => (&SHA256, String::new(), digits),
            Self::GitBlob(digits) => {
                (&SHA1_FOR_LEGACY_USE_ONLY, format!("blob {}\0", file.metadata()?.len()), digits)
            }
        };
        let mut hash = Context::new(algorithm);
        hash.update(header.as_bytes());
        let mut file = BufReader::with_capacity(BUFFER_BYTES, file);
        while let piece @ [_, ..] = file.fill_buf()? {
            hash.update(piece);
            let length = piece.len();
            file.consume(length);
        }
        Ok(hash.finish().as_ref().iter().map(|byte| format!("{byte:02x}")).collect::<String>() == *expected)
    }
}
