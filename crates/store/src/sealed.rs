//! Bytes that are stored with the store's identity and a checksum after them.

use std::io::{self, BufReader, BufWriter, IntoInnerError, Read, Take, Write};

use crate::{Error, Result, Store};

const BUFFER_BYTES: usize = 1 << 18;
const IDENTITY_BYTES: usize = size_of::<i64>();
const SEAL_BYTES: usize = IDENTITY_BYTES + blake3::OUT_LEN;

/// Where a snapshot is written.
pub type Sealing<'a> = BufWriter<Hashed<&'a mut dyn Write>>;
/// Where a snapshot is read from.
pub type Unsealing = BufReader<Hashed<Take<Box<dyn Read>>>>;

/// A stream that hashes what passes through it.
pub struct Hashed<S> {
    stream: S,
    hasher: blake3::Hasher,
}

impl Store {
    pub(crate) fn put_sealed(
        &self,
        name: &str,
        write: impl FnOnce(&mut Sealing) -> io::Result<()>,
    ) -> Result<()> {
        let identity = self.read()?.tables.identity()?.to_le_bytes();
        let seal = |stream: &mut dyn Write| {
            let mut out =
                BufWriter::with_capacity(BUFFER_BYTES, Hashed { stream, hasher: blake3::Hasher::new() });
            write(&mut out)?;
            out.write_all(&identity)?;
            let Hashed { stream, hasher } = out.into_inner().map_err(IntoInnerError::into_error)?;
            stream.write_all(hasher.finalize().as_bytes())
        };
        self.database.put_snapshot(name, Box::new(seal))
    }

    /// What `read` makes of the bytes of this name and their number, unless there are none or they are another store's.
    pub(crate) fn sealed<T>(
        &self,
        name: &str,
        read: impl FnOnce(&mut Unsealing, usize) -> io::Result<T>,
    ) -> Result<Option<T>> {
        let damaged = || Error::Damaged(format!("the snapshot {name:?} does not match its checksum"));
        let identity = self.read()?.tables.identity()?.to_le_bytes();
        let Some((stream, length)) = self.database.snapshot(name)? else { return Ok(None) };
        let length = length.checked_sub(SEAL_BYTES).ok_or_else(damaged)?;
        let hashed = Hashed { stream: stream.take(length as u64), hasher: blake3::Hasher::new() };
        let mut bytes = BufReader::with_capacity(BUFFER_BYTES, hashed);
        let outcome = read(&mut bytes, length);
        io::copy(&mut bytes, &mut io::sink())?;

        let (Hashed { stream, mut hasher }, mut seal) = (bytes.into_inner(), [0; SEAL_BYTES]);
        stream.into_inner().read_exact(&mut seal)?;
        let (maker, checksum) = seal.split_at(IDENTITY_BYTES);
        if hasher.update(maker).finalize() != *checksum {
            return Err(damaged());
        }
        Ok(Some(outcome?).filter(|_| maker == identity))
    }
}

impl<S: Write> Write for Hashed<S> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.stream.write(bytes).inspect(|&written| _ = self.hasher.update(&bytes[..written]))
    }

    fn flush(&mut self) -> io::Result<()> {
        self.stream.flush()
    }
}

impl<S: Read> Read for Hashed<S> {
    fn read(&mut self, bytes: &mut [u8]) -> io::Result<usize> {
        self.stream.read(bytes).inspect(|&read| _ = self.hasher.update(&bytes[..read]))
    }
}
