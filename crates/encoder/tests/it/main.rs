//! Tests of the encoder from outside.

mod fetching;
mod files;
mod real_models;
mod twin;
mod vectors;

use std::fs;
use std::path::{Path, PathBuf};

use newsvane_encoder::testing::write_toy_model;
use newsvane_encoder::{Encoder, Error};
use serde_json::Value;
use tempfile::TempDir;

const WEIGHTS: &str = "model.safetensors";

/// A made-up model in a temporary folder.
struct Toy(TempDir);

impl Toy {
    fn new() -> Self {
        let toy = Self(TempDir::new().expect("a temporary folder"));
        write_toy_model(toy.folder());
        toy
    }

    fn folder(&self) -> &Path {
        self.0.path()
    }

    fn path(&self, file: &str) -> PathBuf {
        self.folder().join(file)
    }

    fn read(&self, file: &str) -> Vec<u8> {
        fs::read(self.path(file)).expect("the file can be read")
    }

    fn with(self, file: &str, bytes: impl AsRef<[u8]>) -> Self {
        fs::write(self.path(file), bytes).expect("the file can be written");
        self
    }

    /// Sets one field of a JSON file.
    fn with_field(self, file: &str, key: &str, value: impl Into<Value>) -> Self {
        let mut json: Value = serde_json::from_slice(&self.read(file)).expect("the file is JSON");
        json[key] = value.into();
        self.with(file, json.to_string())
    }

    fn load(&self) -> Result<Encoder, Error> {
        Encoder::load(self.folder())
    }
}

fn cosine(a: &[f32], b: &[f32]) -> f32 {
    twin::dot(a, b) / (twin::dot(a, a) * twin::dot(b, b)).sqrt()
}

/// The header and the data of a safetensors file.
fn split_weights(bytes: &[u8]) -> (Value, &[u8]) {
    let (&length, rest) = bytes.split_first_chunk().expect("the file has a header");
    let (header, data) = rest.split_at(u64::from_le_bytes(length) as usize);
    (serde_json::from_slice(header).expect("the header is JSON"), data)
}
