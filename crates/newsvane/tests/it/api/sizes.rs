//! Input whose shape would make it many times its size in memory.

use super::*;

/// A JSON array or object, given its brackets, of this many items.
fn many(brackets: &str, count: usize, item: impl Fn(usize) -> String) -> String {
    format!("{}{}{}", &brackets[..1], Vec::from_iter((0..count).map(item)).join(","), &brackets[1..])
}

/// The most memory that the server has had.
#[cfg(target_os = "linux")]
fn peak_bytes(server: &Server) -> usize {
    let status = std::fs::read_to_string(format!("/proc/{}/status", server.process_id()));
    let status = status.expect("the server is running");
    let mut words = status.split_whitespace().skip_while(|&word| word != "VmHWM:");
    words.nth(1).and_then(|kilobytes| kilobytes.parse::<usize>().ok()).expect("the peak is there") << 10
}

#[test]
#[cfg(target_os = "linux")]
fn no_shape_of_article_takes_many_times_its_size() {
    for (field, value) in [
        ("attributes", format!(r#"{{"a":{}}}"#, many("[]", 300_000, |_| r#"{"":0}"#.into()))),
        ("attributes", many("{}", 200_000, |k| format!(r#""{k}":0"#))),
        ("tags", many("[]", 500_000, |_| r#""1""#.into())),
        ("categories", many("[]", 250_000, |k| format!(r#""{k}""#))),
        ("unknown", "[".repeat(1_000_000) + &"]".repeat(1_000_000)),
    ] {
        let site = Site::new();
        let server = site.serve();
        server.put_articles(json!([{"id": "first", "title": "Ferry"}]));
        let (batch, before) = (format!(r#"[{{"id":"a","{field}":{value}}}]"#), peak_bytes(&server));
        assert_eq!(server.try_send("POST /v1/articles", &batch).unwrap().status, 200);
        assert_eq!(server.recommend(json!({"attributes": {"a": 1}, "categories": ["x"]})), NOTHING);
        let growth = (peak_bytes(&server) - before) / batch.len();
        assert!(growth < 32, "{field} took {growth} times its size");
    }
}

#[test]
fn an_article_of_many_values_comes_back_whole_and_is_found_by_any_of_them() {
    let site = Site::new();
    let server = site.serve();
    let names = Vec::from_iter((0..1000).map(|k| k.to_string()));
    let article =
        json!({"id": "a", "categories": names, "attributes": {"n": names, "o": {"y": 2, "x": [1]}}});
    server.put_articles(json!([article, {"id": "b", "categories": ["999"], "attributes": {"n": "b"}}]));
    assert_eq!(server.get("/v1/articles/a"), article);
    assert_eq!(server.recommend(json!({"categories": ["998", "x"]})), ["a"]);
    assert_eq!(server.recommend(json!({"attributes": {"n": ["x", "999"], "o": {"x": [1], "y": 2}}})), ["a"]);
    for filter in
        [json!({"categories": ["x"]}), json!({"attributes": {"n": 999}}), json!({"attributes": {"n": []}})]
    {
        assert_eq!(server.recommend(filter), NOTHING);
    }
}

#[test]
fn too_many_values_are_refused() {
    let site = Site::with_settings("[limits]\narticle_bytes = 100_000");
    let server = site.serve();
    let (words, deep) = (many("[]", 200_000, |_| r#"[""]"#.into()), "[".repeat(500) + &"]".repeat(500));
    for (line, body, field) in [
        ("POST /v1/articles", format!(r#"[{{"id":1,"attributes":{{"a":{words}}}}}]"#), json!("attributes")),
        ("POST /v1/articles", format!(r#"[{{"id":1,"attributes":{{"a":{deep}}}}}]"#), json!("attributes")),
        ("POST /v1/recommend", format!(r#"{{"attributes":{{"a":{{"b":{words}}}}}}}"#), Value::Null),
        ("PATCH /v1/readers/ann/preferences", format!(r#"{{"follow":{words}}}"#), Value::Null),
    ] {
        let reply = server.try_send(line, &body).unwrap();
        assert_eq!((reply.status, &reply.body["field"]), (413, &field), "{line}");
    }
}

#[test]
fn lists_and_their_reasons_carry_only_the_start_of_a_huge_title_or_summary() {
    let site = Site::new();
    let server = stocked(&site);
    let long = "rocket orbit ".repeat(10_000);
    let article = json!({"id": "long", "title": long, "summary": long});
    server.put_articles(json!([article]));
    assert_eq!(server.get("/v1/articles/long"), article);
    let item = &server.ok("POST /v1/rank", json!({"articles": ["long"]}))["items"][0];
    assert_eq!(["title", "summary"].map(|field| text(&item[field]).chars().count()), [1001, 10_001]);
    let related = server.get("/v1/articles/long/related");
    assert_eq!(related["items"][0]["reason_subjects"], json!([item["title"]]));
}
