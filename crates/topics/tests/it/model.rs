//! Fold-in and storage.

use newsvane_topics::Model;
use serde_json::json;

use crate::planted::{THEMES, WORDS_PER_THEME, documents, fitted, largest, parameters};

/// Word 0 belongs to the first topic, word 2 to the second, and word 1 never occurred.
fn two_words() -> serde_json::Value {
    json!({"topics": 2, "alpha": 0.5, "beta": 1e-6, "vocabulary": 3, "words": [[[0, 30]], [[2, 10]]]})
}

#[test]
fn fold_in_finds_the_planted_topics() {
    let fit = fitted(&documents(), parameters());
    let topics: Vec<_> = (0..THEMES as usize).map(|document| largest(&fit.document_mix(document))).collect();
    let model = fit.into_model();
    for theme in 1..THEMES {
        let mix =
            model.fold_in(&[(theme * WORDS_PER_THEME, 20.0), (theme * WORDS_PER_THEME + 1, 10.0), (0, 10.0)]);
        assert!((mix[topics[theme as usize]] - 0.75).abs() < 0.02, "{mix:?}");
        assert!((mix[topics[0]] - 0.25).abs() < 0.02, "{mix:?}");
    }
}

#[test]
fn fold_in_matches_a_case_worked_on_paper() {
    let model: Model = serde_json::from_value(two_words()).unwrap();
    let mix = model.fold_in(&[(0, 3.0), (2, 1.0)]);
    assert!((mix[0] - 3.5 / 5.0).abs() < 1e-5 && (mix[1] - 1.5 / 5.0).abs() < 1e-5, "{mix:?}");
    assert_eq!((model.topic_share(0), model.topic_share(1)), (0.75, 0.25));
}

#[test]
fn fold_in_ignores_what_it_cannot_use() {
    let model: Model = serde_json::from_value(two_words()).unwrap();
    let unusable = [(1, 5.0), (3, 1.0), (u32::MAX, 1.0), (0, -1.0), (0, f32::NAN), (0, f32::INFINITY)];
    assert_eq!(model.fold_in(&unusable), [0.5, 0.5]);
    assert_eq!(model.fold_in(&[(0, f32::MAX), (0, f32::MAX)])[0], 1.0);
}

#[test]
fn a_model_survives_storage() {
    let model = fitted(&documents(), parameters()).into_model();
    assert_eq!(serde_json::from_str::<Model>(&serde_json::to_string(&model).unwrap()).unwrap(), model);
}

#[test]
fn a_damaged_model_is_refused() {
    for (field, value) in [("topics", json!(3)), ("vocabulary", json!(2)), ("beta", json!(0))] {
        let mut stored = two_words();
        stored[field] = value;
        assert!(serde_json::from_value::<Model>(stored).is_err(), "{field}");
    }
}
