//! The files of a model, as the sentence-transformers library lays them out.

use std::fs;
use std::path::Path;

use serde::de::DeserializeOwned;

use crate::error::{InFile, Result};

pub const NETWORK: &str = "config.json";
pub const MODULES: &str = "modules.json";
pub const POOLING: &str = "1_Pooling/config.json";
pub const SENTENCES: &str = "sentence_bert_config.json";
pub const TOKENIZER: &str = "tokenizer.json";
pub const TOKENIZER_SETTINGS: &str = "tokenizer_config.json";
pub const WEIGHTS: &str = "model.safetensors";

/// The weights come last, so that a model can be refused before they are downloaded.
pub const REQUIRED: [&str; 3] = [NETWORK, TOKENIZER, WEIGHTS];
pub const OPTIONAL: [&str; 4] = [MODULES, POOLING, SENTENCES, TOKENIZER_SETTINGS];

pub fn read_json<T: DeserializeOwned>(path: &Path) -> Result<T> {
    serde_json::from_slice(&fs::read(path).in_file(path)?).in_file(path)
}

pub fn read_optional_json<T: DeserializeOwned + Default>(path: &Path) -> Result<T> {
    if path.try_exists().in_file(path)? { read_json(path) } else { Ok(T::default()) }
}
