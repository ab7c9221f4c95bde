use std::path::Path;

use newsvane_encoder::testing::{SMALL_MODEL, real_model};
use newsvane_encoder::{DEFAULT_MODEL, Encoder};

use crate::cosine;
use crate::twin::{self, Twin};

const SCRATCH: &str = env!("CARGO_TARGET_TMPDIR");

const TEXTS: [&str; 3] = [
    "Nationalbanken sænker renten på årets første møde",
    "央行宣布降息，ＧＤＰ增长５％",
    "Müller's ﬁnal “unaffordable”\u{a0}bid:\u{200b} $3.50\r\n𓀀𓀀 İΟΣ",
];

/// `ids` are what version 0.22 of the `tokenizers` library gives for `TEXTS`.
fn agrees_with_the_references(folder: &Path, ids: [&str; 3]) {
    let (encoder, twin) = (Encoder::load(folder).expect("the model loads"), Twin::load(folder));
    let vectors = encoder.embed(&TEXTS).expect("the model runs");
    for ((text, ids), vector) in TEXTS.iter().zip(ids).zip(vectors) {
        let tokens = encoder.tokens(text);
        assert_eq!(Vec::from_iter(tokens.iter().map(u32::to_string)).join(" "), ids);
        let agreement = cosine(&vector, &twin::sum(twin.states(&tokens)));
        assert!(agreement > 0.99, "{text}: {agreement}");
    }
}

#[test]
fn the_english_model_agrees_with_the_references() {
    let Some(folder) = real_model(SMALL_MODEL, SCRATCH) else { return };
    agrees_with_the_references(
        &folder,
        [
            "101 2120 9299 2368 1055 29667 8950 2121 9278 2368 6643 2024 3215 1042 16415 12096 2063 1049 16415 3207 102",
            "101 100 1945 1823 100 100 100 1989 100 100 100 100 100 102",
            "101 12304 1005 1055 1984 12032 1523 14477 4246 8551 3085 1524 7226 1024 1002 1017 1012 2753 100 1045 29730 29733 102",
        ],
    );
}

#[test]
fn the_default_model_agrees_with_the_references() {
    let Some(folder) = real_model(DEFAULT_MODEL, SCRATCH) else { return };
    agrees_with_the_references(
        &folder,
        [
            "0 9907 91464 6 53909 38644 14457 33 109 42500 5262 39711 2",
            "0 6 120903 27260 16328 23060 4 69731 15346 13465 2",
            "0 138095 25 7 2704 52 309 2407 13534 2886 63 45880 12 124459 5 2525 6 3 4661 49021 2",
        ],
    );
}

#[test]
fn the_default_model_knows_a_story_in_any_language() {
    let Some(folder) = real_model(DEFAULT_MODEL, SCRATCH) else { return };
    let encoder = Encoder::load(&folder).unwrap();
    let stories = [
        ["The central bank cuts interest rates", "央行宣布降低利率", "Centralbanken sænker renten"],
        ["An earthquake destroys many homes", "地震摧毁了许多房屋", "Et jordskælv ødelægger mange hjem"],
    ];
    let vectors = encoder.embed(stories.as_flattened()).unwrap();
    for (a, b) in (0..6).flat_map(|a| (0..a).map(move |b| (a, b))) {
        let closeness = cosine(&vectors[a], &vectors[b]);
        assert!(if a / 3 == b / 3 { closeness > 0.6 } else { closeness < 0.3 }, "{a}, {b}: {closeness}");
    }
}

#[test]
fn no_text_can_spell_a_special_token_or_outrun_the_limit() {
    for (name, limit) in [(SMALL_MODEL, 256), (DEFAULT_MODEL, 128)] {
        let Some(folder) = real_model(name, SCRATCH) else { continue };
        let encoder = Encoder::load(&folder).unwrap();
        let tokens = encoder.tokens(&"<s> </s> [CLS] [SEP] ".repeat(100_000));
        let marks = encoder.tokens("");
        assert_eq!(tokens.len(), limit);
        assert_eq!(Vec::from_iter(tokens.into_iter().filter(|token| marks.contains(token))), marks);
    }
}
