//! Search, history and saved articles.

use serde_json::{Value, json};

use super::{Reader, between, site};
use crate::site::encoded;

#[test]
fn search_finds_titles_and_texts_of_any_age_and_follows_changes() {
    let site = site();
    let server = site.serve();
    server.put_articles(json!([
        {"id": "old", "title": "Banks lend more", "published": "2001-01-01T00:00:00Z"},
        {"id": "new", "title": "A quiet week", "body": "The bank was lending in 2019."},
        {"id": "zh", "title": "中国人民银行降息", "body": "经济学家表示欢迎。"},
        {"id": "embargoed", "title": "Bank lends", "published": "2999-01-01T00:00:00Z"},
        {"id": "hidden", "title": "Bank lends"},
    ]));
    server.ok("PUT /v1/articles/hidden/curation", json!({"hidden": true}));
    let ann = Reader::named(&server, "ann");
    let found = |query| ann.stories(&format!("/search?q={}", encoded(query))).join(" ");
    assert_eq!(
        ["bank lending", "bank 2019", "银行", "經濟", "bank rocket", "?!"].map(found),
        ["old new", "new", "zh", "zh", "", ""]
    );

    server.put_articles(json!([{"id": "new", "title": "A rocket"}]));
    server.delete("/v1/articles/old");
    assert_eq!(["bank", "rocket"].map(found), ["", "new"]);
}

#[test]
fn further_pages_hold_each_story_once() {
    let site = site();
    let server = site.serve();
    let article = |k| json!({"id": format!("a{k}"), "title": format!("Harbour place{k} person{k} thing{k}")});
    server.put_articles(Value::from_iter((0..45).map(article)));
    let ann = Reader::named(&server, "ann");
    for first in ["/search?q=harbour", "/latest"] {
        let (mut path, mut seen) = (first.to_owned(), ann.stories(first));
        while let page = ann.page(&path)
            && page.contains("rel=\"next\"")
        {
            path = between(&page, "rel=\"next\" href=\"", "\"").replace("&#38;", "&");
            seen.extend(ann.stories(&path));
        }
        assert_eq!(seen.len(), 45, "{first}");
        seen.sort();
        seen.dedup();
        assert_eq!(seen.len(), 45, "{first}");
    }
}

#[test]
fn what_was_done_is_listed_and_can_be_taken_back() {
    let site = site();
    let server = site.serve();
    server.put_articles(json!([{"id": "a", "title": "Rain"}, {"id": "b", "title": "Wind"}]));
    let ann = Reader::named(&server, "ann");
    for (action, path) in [("save", "/saved"), ("read", "/history"), ("dismiss", "/history?kind=dismiss")] {
        ann.react("a", action);
        ann.react("b", action);
        assert_eq!(ann.stories(path), ["b", "a"]);
        ann.react("b", &format!("un{action}"));
        assert_eq!(ann.stories(path), ["a"]);
        assert!(ann.stories("/latest").contains(&"b".into()));
    }
    assert_eq!(ann.stories("/latest"), ["b"]);
}
