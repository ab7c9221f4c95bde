//! What holds for any text, in every language.

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::language::Language;
use crate::{Analyzer, search_terms};

/// Words that end as those of a stemmer's language do, and characters that change length as they are normalised.
const PIECES: [&str; 9] = [
    "[a-zåäöéíçğışőțİẞ'’]{1,9}(ing|ies|ene|heid|mente|ement|ssä|ban|ları|ului)?",
    "[α-ωάέήίόύώΐΣ]{1,8}(ετε|ησε|ιστα|αμε|ουσα|ματα)?",
    "[а-яё]{1,8}(вшись|ость|ами|ейше)?",
    "(وال|فب|است)?[ء-ْ]{1,8}(هما|ات|ون)?",
    "[அ-ஹா-்]{1,8}(கள்|ிலிருந்து)?",
    "[一-龥𠀀-𠀐ぁ-ヶ]{1,6}",
    "[ก-๛ກ-ໝက-၏ក-៓]{1,6}",
    "[ﷺ㍿ﬃ½Ａ-Ｚ\u{300}-\u{36f}\u{200d}\u{feff}\0 .,0-9-]{1,3}",
    ".",
];

fn text() -> impl Strategy<Value = String> {
    let piece = (proptest::strategy::Union::new(PIECES), " ?");
    vec(piece.prop_map(|(piece, gap)| piece + &gap), 1..10).prop_map(|pieces| pieces.concat())
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 128, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn any_text_is_cut_into_words_in_every_language(text in text()) {
        for language in Language::codes().chain(["ja"]).map(Some).chain([None]) {
            let mut forms = Vec::new();
            Analyzer::new(language).words(&text, |word| forms.push(word.form.to_owned()));
            prop_assert!(forms.iter().all(|form| !form.is_empty() && !form.contains(' ')), "{:?}", forms);
        }
    }

    #[test]
    fn search_terms_are_in_order_of_position(text in text()) {
        prop_assert!(search_terms(&text).is_sorted_by_key(|term| term.position));
    }
}
