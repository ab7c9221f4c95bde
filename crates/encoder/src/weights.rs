//! A safetensors file, read a few rows at a time.
//!
//! It is not mapped into memory: the pages would count as resident, and a file that shrank would end the process.

use std::collections::HashMap;
use std::fs::File;
use std::io::{Read, Seek, SeekFrom};
use std::ops::Range;
use std::path::{Path, PathBuf};

use half::{bf16, f16};
use parking_lot::Mutex;
use serde::Deserialize;
use serde_json::value::RawValue;

use crate::error::{Error, InFile, Result};

/// A BERT model's header has a few tens of kilobytes.
const HEADER_BYTES: u64 = 16 << 20;
const HASHED_AT_ONCE: usize = 256 << 10;

pub struct Weights {
    path: PathBuf,
    file: Mutex<File>,
    entries: HashMap<String, Box<RawValue>>,
    /// The part of the file after the header.
    data: Range<u64>,
}

#[derive(Deserialize)]
struct Entry {
    dtype: String,
    shape: Vec<usize>,
    data_offsets: [u64; 2],
}

/// Where a tensor of a checked shape lies in the file.
pub struct Tensor {
    start: u64,
    precision: Precision,
    /// The length of its last dimension.
    columns: usize,
}

#[derive(Clone, Copy)]
enum Precision {
    F32,
    F16,
    Bf16,
}

impl Precision {
    fn bytes(self) -> usize {
        match self {
            Self::F32 => 4,
            Self::F16 | Self::Bf16 => 2,
        }
    }

    fn decode(self, bytes: &[u8]) -> Vec<f32> {
        let halves = bytes.as_chunks().0.iter().copied();
        match self {
            Self::F32 => bytes.as_chunks().0.iter().copied().map(f32::from_le_bytes).collect(),
            Self::F16 => halves.map(|half| f16::from_le_bytes(half).to_f32()).collect(),
            Self::Bf16 => halves.map(|half| bf16::from_le_bytes(half).to_f32()).collect(),
        }
    }
}

impl Weights {
    pub fn open(path: &Path) -> Result<Self> {
        let file = File::open(path).in_file(path)?;
        let end = file.metadata().in_file(path)?.len();
        let mut weights =
            Self { path: path.into(), file: file.into(), entries: HashMap::new(), data: 0..end };
        let mut length = [0; 8];
        weights.read_at(0, &mut length)?;
        let length = u64::from_le_bytes(length);
        if length > HEADER_BYTES {
            return Err(weights.damaged("it is not a safetensors file"));
        }
        let mut header = vec![0; length as usize];
        weights.read_at(8, &mut header)?;
        weights.entries = serde_json::from_slice(&header).in_file(path)?;
        weights.data.start = 8 + length;
        Ok(weights)
    }

    /// Finds a tensor, which must have this shape.
    pub fn tensor(&self, name: &str, shape: &[usize]) -> Result<Tensor> {
        // A model that was saved with a head for some task has its body under this prefix.
        let entry = self.entries.get(name).or_else(|| self.entries.get(&format!("bert.{name}")));
        let entry = entry.ok_or_else(|| self.damaged(format!("it lacks {name}")))?;
        let entry: Entry = serde_json::from_str(entry.get()).in_file(&self.path)?;
        let precision = match &*entry.dtype {
            "F32" => Precision::F32,
            "F16" => Precision::F16,
            "BF16" => Precision::Bf16,
            other => return Err(Error::Unsupported(format!("weights of the type {other}"))),
        };
        let [start, end] = entry.data_offsets;
        let bytes = shape.iter().fold(precision.bytes() as u64, |all, &size| all.saturating_mul(size as u64));
        if entry.shape != shape || end.checked_sub(start) != Some(bytes) {
            return Err(self.damaged(format!("{name} should have the shape {shape:?}")));
        }
        if end > self.data.end - self.data.start {
            return Err(self.damaged("it ends too soon"));
        }
        Ok(Tensor { start: self.data.start + start, precision, columns: shape.last().copied().unwrap_or(1) })
    }

    /// Some rows of a tensor, which the caller knows that it has.
    pub fn rows(&self, tensor: &Tensor, rows: Range<usize>) -> Result<Vec<f32>> {
        let row_bytes = tensor.columns * tensor.precision.bytes();
        let mut bytes = vec![0; rows.len() * row_bytes];
        self.read_at(tensor.start + rows.start as u64 * row_bytes as u64, &mut bytes)?;
        let numbers = tensor.precision.decode(&bytes);
        // A fold has no early exit, so it is compiled to vector instructions.
        let are_finite = numbers.iter().fold(true, |all, number| all & number.is_finite());
        if are_finite { Ok(numbers) } else { Err(self.damaged("it has a number that is not finite")) }
    }

    pub fn vector(&self, name: &str, length: usize) -> Result<Vec<f32>> {
        self.rows(&self.tensor(name, &[length])?, 0..1)
    }

    /// Feeds the whole file to `hasher`, in pieces between which other threads can read rows.
    pub fn hash(&self, hasher: &mut blake3::Hasher) -> Result<()> {
        let mut buffer = vec![0; HASHED_AT_ONCE];
        for start in (0..self.data.end).step_by(HASHED_AT_ONCE) {
            let piece = &mut buffer[..(self.data.end - start).min(HASHED_AT_ONCE as u64) as usize];
            self.read_at(start, piece)?;
            hasher.update(piece);
        }
        Ok(())
    }

    pub fn damaged(&self, problem: impl ToString) -> Error {
        Error::damaged(&self.path, problem)
    }

    fn read_at(&self, start: u64, bytes: &mut [u8]) -> Result<()> {
        if start + bytes.len() as u64 > self.data.end {
            return Err(self.damaged("it ends too soon"));
        }
        let mut file = self.file.lock();
        file.seek(SeekFrom::Start(start)).and_then(|_| file.read_exact(bytes)).in_file(&self.path)
    }
}
