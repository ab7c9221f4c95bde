use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::{RngSeed, TestRunner};
use serde_json::json;

use crate::Site;

#[test]
fn titles_weigh_most_then_frequency_and_among_equals_the_newest_is_first() {
    let site = Site::with(json!([
        {"id": "once-old", "title": "Monday", "body": "ferry port quay", "published": 100},
        {"id": "title", "title": "Ferry", "body": "wind port quay", "published": 1},
        {"id": "often", "title": "Tuesday", "body": "ferry ferry ferry", "published": 2},
        {"id": "once-new", "title": "Friday", "body": "ferry port quay", "published": 200},
        {"id": "never", "title": "Sunday", "body": "wind port quay", "published": 300},
    ]));
    assert_eq!(site.find("ferries"), "title often once-new once-old");
    assert_eq!(site.find("ferry wind"), "title");
}

#[test]
fn a_phrase_needs_its_words_in_order_within_one_part() {
    let site = Site::with(json!([
        {"id": "phrase", "body": "The Bank of\nEngland cut interest rates in 2019."},
        {"id": "apart", "title": "England bank", "tags": ["interest"], "body": "Rates of interest, 2019"},
        {"id": "zh", "title": "人民银行降息"},
        {"id": "zh-apart", "title": "银行，不降息"},
    ]));
    for phrase in ["\"bank of England\"", "“interest rate” cut", "\"rates in 2019\" \"cut interest\""] {
        assert_eq!(site.find(phrase), "phrase", "{phrase}");
    }
    assert_eq!(site.find("\"England bank\""), "apart");
    assert_eq!(site.find("“銀行 降息”"), "zh");
    assert_eq!(site.try_keys("银行 降息").unwrap().len(), 2);
    assert_eq!(site.try_keys("\"interest rates").unwrap().len(), 2);
}

#[test]
fn nothing_but_quotes_is_syntax() {
    let site = Site::with(json!([{"id": "a", "title": "Ferry port"}, {"id": "b", "title": "Ferry"}]));
    for text in ["ferry -port", "ferry OR port", "+port^ (ferry*", "\"\" port \"the\"", "\"port\"~ \\"] {
        assert_eq!(site.find(text), "a", "{text}");
    }
    for text in ["", "*", "\"\"\"", "title:ferry", "is_public:true", "the"] {
        assert_eq!(site.find(text), "", "{text}");
    }
}

#[test]
fn the_text_is_searched_up_to_its_limit() {
    let body = format!("{}zeppelin balloon", "é ".repeat(9995));
    let site = Site::with(json!([{"id": "a", "body": body}]));
    assert_eq!(["zeppelin", "balloon"].map(|word| site.find(word)), ["a", ""]);
}

#[test]
fn any_query_is_answered_and_a_title_in_quotes_finds_its_article() {
    let pieces =
        ["ferry", "the", "20", "-", " ", "\"", "“", "銀行", "息", "ﷺ", "İ", "\u{301}", "ไทย", "\0", "'s"];
    let text = vec(select(pieces.to_vec()), 0..12).prop_map(|pieces| pieces.concat());
    let config = ProptestConfig {
        cases: 64,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Default::default()
    };
    let site = Site::with(json!([]));
    let outcome = TestRunner::new(config).run(&text, |text| {
        let title = format!("port {}", text.replace(['"', '“'], " "));
        site.put(json!([{"id": "a", "title": title}]));
        site.try_keys(&text)?;
        prop_assert_eq!(site.find(&format!("\"{title}\"")), "a");
        Ok(())
    });
    outcome.unwrap();
}
