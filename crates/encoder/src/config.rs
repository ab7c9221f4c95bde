//! What a model's small files say of it.

use std::collections::BTreeMap;
use std::path::Path;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::error::{Error, InFile, Result};
use crate::folder::{self, read_json, read_optional_json};
use crate::network::LANES;

/// Beyond this, the sums of 8-bit products could overflow.
const WIDEST_LAYER: usize = 1 << 16;
/// Attention takes time by the square of a text's length, and BERT models are trained up to here.
const MOST_TOKENS: usize = 512;

/// Everything besides the tokenizer and the weights that a vector depends on.
#[derive(Serialize)]
pub struct Config {
    pub shape: Shape,
    pub pooling: Pooling,
    /// The two marks around a text count too.
    pub max_tokens: usize,
    pub lowercase: bool,
}

#[derive(Clone, Copy, Deserialize, Serialize)]
pub struct Shape {
    #[serde(rename = "hidden_size")]
    pub width: usize,
    #[serde(rename = "intermediate_size")]
    pub inner_width: usize,
    #[serde(rename = "num_attention_heads")]
    pub heads: usize,
    #[serde(rename = "num_hidden_layers")]
    pub layers: usize,
    #[serde(rename = "max_position_embeddings")]
    pub positions: usize,
    #[serde(rename = "type_vocab_size")]
    pub segments: usize,
    #[serde(rename = "vocab_size")]
    pub words: usize,
    #[serde(rename = "layer_norm_eps", default = "usual_epsilon")]
    pub epsilon: f32,
}

fn usual_epsilon() -> f32 {
    1e-12
}

/// How the tokens' vectors become the text's.
#[derive(Clone, Copy, Serialize)]
pub enum Pooling {
    Mean,
    First,
    Max,
}

#[derive(Deserialize)]
struct Module {
    #[serde(rename = "type")]
    class: String,
    path: String,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Sentences {
    max_seq_length: Option<usize>,
    do_lower_case: bool,
}

#[derive(Default, Deserialize)]
struct TokenizerSettings {
    /// 1e30 stands for no limit.
    model_max_length: Option<f64>,
}

impl Config {
    pub fn read(folder: &Path) -> Result<Self> {
        let shape = Shape::read(&folder.join(folder::NETWORK))?;
        let sentences: Sentences = read_optional_json(&folder.join(folder::SENTENCES))?;
        let tokenizer: TokenizerSettings = read_optional_json(&folder.join(folder::TOKENIZER_SETTINGS))?;
        let stated = sentences.max_seq_length.or(tokenizer.model_max_length.map(|length| length as usize));
        let max_tokens = stated.unwrap_or(usize::MAX).min(shape.positions).min(MOST_TOKENS);
        if max_tokens <= 2 {
            return Err(Error::Unsupported(format!("limit of {max_tokens} tokens")));
        }
        Ok(Self { shape, pooling: Pooling::read(folder)?, max_tokens, lowercase: sentences.do_lower_case })
    }
}

impl Shape {
    fn read(path: &Path) -> Result<Self> {
        let config: Value = read_json(path)?;
        // The variants of GELU differ by far less than rounding to 8 bits does.
        let choices: [(_, &[_]); 3] = [
            ("model_type", &["bert"]),
            ("hidden_act", &["gelu", "gelu_new", "gelu_pytorch_tanh"]),
            ("position_embedding_type", &["absolute"]),
        ];
        for (key, supported) in choices {
            if let Some(other) = config[key].as_str().filter(|choice| !supported.contains(choice)) {
                return Err(Error::Unsupported(format!("{key} {other:?}: it must be {:?}", supported[0])));
            }
        }
        let shape = Self::deserialize(config).in_file(path)?;
        let Self { width, inner_width, heads, segments, .. } = shape;
        if segments == 0 || heads == 0 || !width.is_multiple_of(heads) {
            return Err(Error::damaged(path, "its sizes do not fit together"));
        }
        let fits = |size: usize| size.is_multiple_of(LANES) && (LANES..=WIDEST_LAYER).contains(&size);
        if ![width, inner_width, width / heads].into_iter().all(fits) {
            return Err(Error::Unsupported(format!(
                "sizes: those of layers and heads must be multiples of {LANES}, up to {WIDEST_LAYER}"
            )));
        }
        Ok(shape)
    }
}

impl Pooling {
    /// A bare BERT model lists no modules, and gets the mean.
    fn read(folder: &Path) -> Result<Self> {
        let mut pooling = Self::Mean;
        for Module { class, path } in read_optional_json::<Vec<_>>(&folder.join(folder::MODULES))? {
            match (class.rsplit('.').next(), &*path) {
                (Some("Transformer"), "") | (Some("Normalize"), _) => {}
                (Some("Pooling"), "1_Pooling") => {
                    pooling = Self::chosen(&read_json(&folder.join(folder::POOLING))?)?;
                }
                _ => return Err(Error::Unsupported(format!("module {class} in {path:?}"))),
            }
        }
        Ok(pooling)
    }

    /// A file either names the mode, or has a switch for each.
    fn chosen(config: &BTreeMap<String, Value>) -> Result<Self> {
        let modes = config.iter().filter_map(|(key, value)| match value {
            Value::String(mode) if key == "pooling_mode" => Some(mode.as_str()),
            Value::Bool(true) => key.strip_prefix("pooling_mode_"),
            _ => None,
        });
        match &Vec::from_iter(modes)[..] {
            // These differ only in a vector's length, which is made 1.
            ["mean" | "mean_tokens" | "mean_sqrt_len_tokens"] => Ok(Self::Mean),
            ["cls" | "cls_token"] => Ok(Self::First),
            ["max" | "max_tokens"] => Ok(Self::Max),
            other => Err(Error::Unsupported(format!("pooling {other:?}"))),
        }
    }
}
