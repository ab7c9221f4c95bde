use std::fs;
use std::path::Path;

use serde_json::{Map, Value, json};

use crate::folder;

const WIDTH: usize = 32;
const INNER_WIDTH: usize = 48;
const POSITIONS: usize = 40;
const LAYERS: usize = 2;

/// Writes a tiny model whose weights are noise, and always the same. Its tokens are the letters a to z.
pub fn write_toy_model(folder: &Path) {
    let marks = ["[UNK]", "[CLS]", "[SEP]"].map(String::from);
    let letters = ('a'..='z').flat_map(|letter| [letter.to_string(), format!("##{letter}")]);
    let vocabulary = Map::from_iter(marks.into_iter().chain(letters).zip((0..).map(Value::from)));
    let config = json!({
        "model_type": "bert", "hidden_size": WIDTH, "intermediate_size": INNER_WIDTH, "num_attention_heads": 2,
        "num_hidden_layers": LAYERS, "max_position_embeddings": POSITIONS, "type_vocab_size": 2,
        "vocab_size": vocabulary.len(),
    });
    let tokenizer = json!({
        "added_tokens": [],
        "normalizer": {"type": "BertNormalizer", "clean_text": true, "handle_chinese_chars": true, "lowercase": true},
        "pre_tokenizer": {"type": "BertPreTokenizer"},
        "post_processor": {"type": "BertProcessing", "cls": ["[CLS]", 1], "sep": ["[SEP]", 2]},
        "model": {"type": "WordPiece", "unk_token": "[UNK]", "vocab": vocabulary},
    });
    let modules = json!([{"type": "sentence_transformers.models.Pooling", "path": "1_Pooling"}]);
    let pooling = json!({"pooling_mode_cls_token": false, "pooling_mode_mean_tokens": true});

    fs::create_dir_all(folder.join("1_Pooling")).expect("the folder can be made");
    let write = |name, bytes: &[u8]| fs::write(folder.join(name), bytes).expect("the file can be written");
    write(folder::NETWORK, config.to_string().as_bytes());
    write(folder::TOKENIZER, tokenizer.to_string().as_bytes());
    write(folder::MODULES, modules.to_string().as_bytes());
    write(folder::POOLING, pooling.to_string().as_bytes());
    write(folder::WEIGHTS, &weights(vocabulary.len()));
}

fn weights(words: usize) -> Vec<u8> {
    let (mut header, mut data) = (Map::new(), Vec::new());
    let mut add = |name: String, shape: &[usize]| {
        let mut noise = vec![0; shape.iter().product()];
        blake3::Hasher::new().update(name.as_bytes()).finalize_xof().fill(&mut noise);
        let (start, middle) = (data.len(), if name.ends_with("LayerNorm.weight") { 1.0 } else { 0.0 });
        data.extend(
            noise.into_iter().flat_map(|byte| (middle + f32::from(byte as i8) / 512.0).to_le_bytes()),
        );
        header.insert(name, json!({"dtype": "F32", "shape": shape, "data_offsets": [start, data.len()]}));
    };
    for (kind, rows) in [("word", words), ("position", POSITIONS), ("token_type", 2)] {
        add(format!("embeddings.{kind}_embeddings.weight"), &[rows, WIDTH]);
    }
    let mut add_with_bias = |name: String, shape: &[usize]| {
        add(format!("{name}.weight"), shape);
        add(format!("{name}.bias"), &shape[..1]);
    };
    add_with_bias("embeddings.LayerNorm".into(), &[WIDTH]);
    for layer in 0..LAYERS {
        let name = |part| format!("encoder.layer.{layer}.{part}");
        for part in
            ["attention.self.query", "attention.self.key", "attention.self.value", "attention.output.dense"]
        {
            add_with_bias(name(part), &[WIDTH, WIDTH]);
        }
        add_with_bias(name("attention.output.LayerNorm"), &[WIDTH]);
        add_with_bias(name("intermediate.dense"), &[INNER_WIDTH, WIDTH]);
        add_with_bias(name("output.dense"), &[WIDTH, INNER_WIDTH]);
        add_with_bias(name("output.LayerNorm"), &[WIDTH]);
    }
    let header = Value::from(header).to_string();
    [&(header.len() as u64).to_le_bytes(), header.as_bytes(), &data].concat()
}
