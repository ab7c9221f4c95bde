//! Files in other forms than the usual, and files that are damaged.

use half::{bf16, f16};
use newsvane_encoder::Error;
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;
use serde_json::{Value, json};

use crate::{Toy, WEIGHTS, cosine, split_weights};

const TEXT: [&str; 1] = ["The quick brown fox jumps"];

#[test]
fn weights_may_have_half_precision_and_a_prefix() {
    let original = Toy::new();
    let bytes = original.read(WEIGHTS);
    let (header, data) = split_weights(&bytes);
    type Narrow = fn(f32) -> [u8; 2];
    let types: [(_, Narrow); 2] =
        [("F16", |x| f16::from_f32(x).to_le_bytes()), ("BF16", |x| bf16::from_f32(x).to_le_bytes())];
    for (name, narrow) in types {
        let entries = header.as_object().unwrap().iter().map(|(key, entry)| {
            let offsets = [0, 1].map(|end| entry["data_offsets"][end].as_u64().unwrap() / 2);
            (format!("bert.{key}"), json!({"dtype": name, "shape": entry["shape"], "data_offsets": offsets}))
        });
        let header = Value::from_iter(entries).to_string();
        let data = Vec::from_iter(data.as_chunks().0.iter().flat_map(|&x| narrow(f32::from_le_bytes(x))));
        let toy = Toy::new()
            .with(WEIGHTS, [&(header.len() as u64).to_le_bytes(), header.as_bytes(), &data].concat());
        let [ours, theirs] = [&toy, &original].map(|toy| toy.load().unwrap().embed(&TEXT).unwrap());
        assert!(cosine(&ours[0], &theirs[0]) > 0.999, "{name}");
    }
}

#[test]
fn another_kind_of_model_is_refused_by_the_part_at_fault() {
    let config = |key, value: Value| Toy::new().with_field("config.json", key, value);
    let tokenizer = |key, value: Value| Toy::new().with_field("tokenizer.json", key, value);
    let dense = r#"[{"type": "sentence_transformers.models.Dense", "path": "2_Dense"}]"#;
    for (toy, part) in [
        (Toy::new().with("config.json", r#"{"model_type": "mpnet"}"#), "mpnet"),
        (config("hidden_act", json!("relu")), "relu"),
        (config("position_embedding_type", json!("alibi")), "alibi"),
        (config("num_attention_heads", json!(4)), "multiples of 16"),
        (config("max_position_embeddings", json!(0)), "0 tokens"),
        (Toy::new().with("modules.json", dense), "Dense"),
        (Toy::new().with("1_Pooling/config.json", r#"{"pooling_mode_lasttoken": true}"#), "lasttoken"),
        (tokenizer("model", json!({"type": "BPE", "vocab": {}})), "BPE"),
        (tokenizer("normalizer", json!(null)), "normalizer"),
        (tokenizer("post_processor", json!(null)), "post_processor"),
    ] {
        let error = toy.load().err().unwrap();
        assert!(matches!(error, Error::Unsupported(_)) && error.to_string().contains(part), "{error}");
    }
}

#[test]
fn a_damaged_file_is_named() {
    let weights = Toy::new().read(WEIGHTS);
    let cut = &weights[..weights.len() - 4];
    let config = |key, value: u64| Toy::new().with_field("config.json", key, value);
    for (toy, file) in [
        (Toy::new().with(WEIGHTS, ""), WEIGHTS),
        (Toy::new().with(WEIGHTS, cut), WEIGHTS),
        (Toy::new().with(WEIGHTS, [cut, &f32::NAN.to_le_bytes()].concat()), WEIGHTS),
        (Toy::new().with(WEIGHTS, "version https://git-lfs.github.com/spec/v1"), WEIGHTS),
        (config("num_hidden_layers", u64::MAX), WEIGHTS),
        (config("vocab_size", u64::MAX), WEIGHTS),
        (config("hidden_size", 64), WEIGHTS),
        (config("vocab_size", 10), "tokenizer.json"),
        (config("num_attention_heads", 0), "config.json"),
        (Toy::new().with("config.json", "[]"), "config.json"),
        (Toy::new().with("tokenizer.json", "{"), "tokenizer.json"),
    ] {
        let error = toy.load().err().unwrap();
        assert!(matches!(&error, Error::Damaged { path, .. } if path.ends_with(file)), "{error}");
    }
}

#[test]
fn weights_that_shrink_under_a_loaded_model_are_an_error() {
    let toy = Toy::new();
    let encoder = toy.load().unwrap();
    let _toy = toy.with(WEIGHTS, "");
    assert!(matches!(encoder.embed(&TEXT), Err(Error::File { .. })));
}

#[test]
fn random_damage_gives_an_error_or_finite_vectors() {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(1);
    let mut toy = Toy::new();
    let mut refused = 0;
    for file in [WEIGHTS, "config.json", "tokenizer.json"].repeat(200) {
        let sound = toy.read(file);
        let mut bytes = sound.clone();
        bytes[random.random_range(0..sound.len())] = b"0179\x7e\x7f\xff"[random.random_range(0..7)];
        toy = toy.with(file, bytes);
        match toy.load().and_then(|encoder| encoder.embed(&TEXT)) {
            Ok(vectors) => assert!(vectors[0].iter().all(|number| number.is_finite())),
            Err(_) => refused += 1,
        }
        toy = toy.with(file, sound);
    }
    assert!(refused > 100, "{refused}");
}
