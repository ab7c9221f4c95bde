//! From a path to a stream of text.

use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use encoding_rs_io::DecodeReaderBytesBuilder;
use flate2::bufread::MultiGzDecoder;

use crate::error::InFile;
use crate::{Encoding, Error, Problem, limits};

const BUFFER_BYTES: usize = 64 << 10;
const GZIP_MAGIC: [u8; 2] = [0x1f, 0x8b];

/// Text that should be UTF-8, which whoever reads it checks.
pub(crate) type Text = BufReader<Box<dyn Read>>;

/// How far the reading of a source has come, in bytes on disk.
#[derive(Clone, Debug, Default)]
pub struct Progress {
    done: Arc<AtomicU64>,
    total: u64,
}

impl Progress {
    pub(crate) fn new(total: u64) -> Self {
        Self { done: Arc::default(), total }
    }

    /// The bytes read so far.
    pub fn done(&self) -> u64 {
        self.done.load(Ordering::Relaxed).min(self.total)
    }

    /// The size of all the files.
    pub fn total(&self) -> u64 {
        self.total
    }

    pub(crate) fn advance(&self, bytes: u64) {
        self.done.fetch_add(bytes, Ordering::Relaxed);
    }

    pub(crate) fn restart(&self) {
        self.done.store(0, Ordering::Relaxed);
    }
}

/// Opens a file, gzipped or not, as text.
pub(crate) fn open(path: &Path, encoding: Option<Encoding>, progress: &Progress) -> Result<Text, Error> {
    Ok(buffered(decode(open_bytes(path, progress)?, encoding)))
}

/// Opens UTF-8 in which stray bytes are to be expected. Each becomes U+FFFD.
pub(crate) fn open_noisy(path: &Path, progress: &Progress) -> Result<Text, Error> {
    Ok(buffered(decoder().encoding(Some(encoding_rs::UTF_8)).build(open_bytes(path, progress)?)))
}

/// Opens a file, gzipped or not.
pub(crate) fn open_bytes(path: &Path, progress: &Progress) -> Result<Box<dyn Read>, Error> {
    let metadata = path.metadata().in_file(path)?;
    if !metadata.is_file() {
        // A pipe could not be read twice.
        return Err(Problem::NotAFile.in_file(path));
    }
    let counted = Counted { file: File::open(path).in_file(path)?, progress: progress.clone() };
    let mut bytes = BufReader::with_capacity(BUFFER_BYTES, counted);
    Ok(if bytes.fill_buf().in_file(path)?.starts_with(&GZIP_MAGIC) {
        let allowance = expansion_allowance(metadata.len());
        Box::new(Expanding { bytes: MultiGzDecoder::new(bytes), allowance })
    } else {
        Box::new(bytes)
    })
}

pub(crate) fn buffered(text: impl Read + 'static) -> Text {
    BufReader::with_capacity(BUFFER_BYTES, Box::new(text))
}

fn decoder() -> DecodeReaderBytesBuilder {
    let mut decoder = DecodeReaderBytesBuilder::new();
    decoder.bom_override(true).strip_bom(true);
    decoder
}

/// UTF-8 passes through untouched, so that damage in it is reported rather than replaced.
pub(crate) fn decode(bytes: impl Read, encoding: Option<Encoding>) -> impl Read {
    let encoding = encoding.map(|encoding| encoding.0).filter(|&encoding| encoding != encoding_rs::UTF_8);
    // Together with an encoding, passing through would keep a UTF-8 byte order mark from overriding it.
    let text = decoder().encoding(encoding).utf8_passthru(encoding.is_none()).build(bytes);
    Decoded { text, transcoded: encoding.is_some(), damaged: false }
}

/// Recovers a problem that had to travel through [`Read`].
pub(crate) fn read_problem(error: io::Error) -> Problem {
    error.downcast().unwrap_or_else(Problem::Io)
}

/// What a folder holds, in order of name, without hidden files.
pub(crate) fn children(folder: &Path) -> Result<Vec<PathBuf>, Error> {
    let entries = fs::read_dir(folder).in_file(folder)?.map(|entry| entry.map(|entry| entry.path()));
    let mut paths = entries.collect::<io::Result<Vec<_>>>().in_file(folder)?;
    paths.retain(|path| !plain_name(path).starts_with('.'));
    paths.sort();
    Ok(paths)
}

/// A file's name in lower case, without any `.gz`.
pub(crate) fn plain_name(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().to_lowercase().trim_end_matches(".gz").into()
}

struct Counted {
    file: File,
    progress: Progress,
}

impl Read for Counted {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.file.read(buffer).inspect(|&bytes| self.progress.advance(bytes as u64))
    }
}

/// Text that fails where its decoder had to put a replacement character.
struct Decoded<R> {
    text: R,
    transcoded: bool,
    damaged: bool,
}

impl<R: Read> Read for Decoded<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let mut bytes = if self.damaged { 0 } else { self.text.read(buffer)? };
        // The sound text is handed on first, so that the error comes at the right line.
        if self.transcoded
            && let Some(at) = memchr::memmem::find(&buffer[..bytes], "\u{fffd}".as_bytes())
        {
            (bytes, self.damaged) = (at, true);
        }
        if bytes == 0 && self.damaged { Err(io::Error::other(Problem::WrongEncoding)) } else { Ok(bytes) }
    }
}

/// Decompressed bytes, which fail once there are too many for the size that they came from.
pub(crate) struct Expanding<R> {
    pub bytes: R,
    pub allowance: u64,
}

/// How many bytes a compressed file of this size may expand to.
pub(crate) fn expansion_allowance(size: u64) -> u64 {
    size.saturating_mul(limits::EXPANSION).max(limits::FREE_EXPANSION_BYTES)
}

impl<R: Read> Read for Expanding<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let bytes = self.bytes.read(buffer)?;
        let left = self.allowance.checked_sub(bytes as u64);
        self.allowance = left.ok_or_else(|| io::Error::other(Problem::TooCompressed))?;
        Ok(bytes)
    }
}
