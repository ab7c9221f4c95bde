use std::thread;

use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use crate::twin::{self, Twin};
use crate::{Toy, WEIGHTS, cosine};

const POOLING: &str = "1_Pooling/config.json";
const SENTENCES: &str = "sentence_bert_config.json";

/// From the empty text to some that are too long for the model.
fn texts() -> Vec<String> {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(1);
    let mut letter = || char::from(b"abcdefghij  ?"[random.random_range(0..13)]);
    (0..60).map(|length| (0..length).map(|_| letter()).collect()).collect()
}

#[test]
fn each_way_of_pooling_agrees_with_the_plain_twin() {
    type Pool = fn(Vec<Vec<f32>>) -> Vec<f32>;
    let max: Pool = |states| {
        (0..states[0].len()).map(|at| states.iter().map(|state| state[at]).fold(f32::MIN, f32::max)).collect()
    };
    let ways: [(&str, Pool); 3] = [
        (r#"{"pooling_mode_mean_tokens": true}"#, twin::sum),
        (r#"{"pooling_mode": "cls"}"#, |states| states[0].clone()),
        (r#"{"pooling_mode_mean_tokens": false, "pooling_mode_max_tokens": true}"#, max),
    ];
    for (pooling, pool) in ways {
        let toy = Toy::new().with(POOLING, pooling);
        let (encoder, twin) = (toy.load().unwrap(), Twin::load(toy.folder()));
        for (text, vector) in texts().iter().zip(encoder.embed(&texts()).unwrap()) {
            let agreement = cosine(&vector, &pool(twin.states(&encoder.tokens(text))));
            assert!(agreement > 0.999, "{pooling} {text:?}: {agreement}");
            assert!((twin::dot(&vector, &vector) - 1.0).abs() < 1e-5);
        }
    }
}

#[test]
fn a_vector_depends_neither_on_its_batch_nor_on_other_threads() {
    let toy = Toy::new();
    let encoder = toy.load().unwrap();
    let alone = Vec::from_iter(texts().iter().flat_map(|text| encoder.embed(&[text]).unwrap()));
    thread::scope(|scope| {
        for shift in 0..4 {
            let (encoder, mut texts, mut alone) = (&encoder, texts(), alone.clone());
            texts.rotate_left(shift * 7);
            alone.rotate_left(shift * 7);
            scope.spawn(move || assert_eq!(encoder.embed(&texts).unwrap(), alone));
        }
    });
}

#[test]
fn a_long_text_is_cut_where_the_models_files_say() {
    let tokens = |toy: Toy| toy.load().unwrap().tokens(&"a 息".repeat(100_000));
    assert_eq!(tokens(Toy::new().with(SENTENCES, r#"{"max_seq_length": 5}"#)), [1, 3, 0, 3, 2]);
    assert_eq!(tokens(Toy::new().with("tokenizer_config.json", r#"{"model_max_length": 9}"#)).len(), 9);
    assert_eq!(tokens(Toy::new().with("tokenizer_config.json", r#"{"model_max_length": 1e30}"#)).len(), 40);
    assert_eq!(tokens(Toy::new().with(SENTENCES, r#"{"max_seq_length": 512}"#)).len(), 40);
}

#[test]
fn the_identity_follows_a_models_contents_and_not_its_place() {
    let identity = |toy: Toy| toy.load().unwrap().identity().unwrap();
    let original = identity(Toy::new());
    assert_eq!(identity(Toy::new().with_field("config.json", "transformers_version", "9")), original);

    let mut weights = Toy::new().read(WEIGHTS);
    let first_word = weights.len() - crate::split_weights(&weights).1.len();
    weights[first_word] ^= 1;
    let tokenizer = String::from_utf8(Toy::new().read("tokenizer.json")).unwrap();
    for changed in [
        Toy::new().with(WEIGHTS, weights),
        Toy::new().with("tokenizer.json", tokenizer.replace(r#""lowercase":true"#, r#""lowercase":false"#)),
        Toy::new().with(POOLING, r#"{"pooling_mode": "cls"}"#),
        Toy::new().with(SENTENCES, r#"{"max_seq_length": 5}"#),
        Toy::new().with_field("config.json", "num_attention_heads", 1),
    ] {
        assert_ne!(identity(changed), original);
    }
}

/// If the vectors have changed, raise `REVISION`, and then write both new values here.
#[test]
fn the_same_identity_gives_the_same_bits_in_every_build() {
    let toy = Toy::new();
    let encoder = toy.load().unwrap();
    let vectors = encoder.embed(&["", "Rates fall, and the krone with them"]).unwrap();
    let bytes = Vec::from_iter(vectors.iter().flatten().flat_map(|number| number.to_le_bytes()));
    assert_eq!(
        [&encoder.identity().unwrap().to_string(), &blake3::hash(&bytes).to_hex()[..16]],
        ["89e0ac11f32eea5be748d8c57a6daeeb", "3f0f7790552192f0"]
    );
}
