//! For you.

use serde_json::{Value, json};

use super::{Reader, site};

#[test]
fn nothing_is_said_to_trend_or_given_a_reason_without_grounds() {
    let site = site();
    let server = site.serve();
    let article = |k| json!({"id": k, "title": format!("place{k}"), "published": 1_000_000_000 + k});
    server.put_articles(Value::from_iter((0..30).map(article)));
    let page = Reader::named(&server, "ann").page("/");
    assert!(page.contains("place29"), "{page}");
    assert!(!page.contains("class=\"rail\"") && !page.contains("More news"), "{page}");

    server.add_events(Value::from_iter((0..30).map(|k| json!({"article": k}))));
    assert!(Reader::named(&server, "ann").page("/").contains("class=\"rail\""));
}

#[test]
fn a_newcomer_is_offered_a_head_start_until_they_read_or_follow_something() {
    let site = site();
    let server = site.serve();
    server.put_articles(json!([{"id": "a", "title": "Rain"}, {"id": "b", "title": "Wind"}]));
    let readers = ["ann", "bo", "cy"].map(|name| Reader::named(&server, name));
    readers[0].react("a", "dismiss");
    readers[1].react("a", "read");
    assert_eq!(readers[2].post("/interests", "action=follow&typed=wind"), 303);
    assert_eq!(readers.map(|reader| reader.page("/").contains("head start")), [true, false, false]);
}
