//! What anonymous traffic counts for, and how much one member of the public can do.

use serde_json::{Value, json};

use crate::site::{Client, Server, Site, text};

/// A server with the articles `a` and `b`.
fn stocked(site: &Site) -> Server {
    let server = site.serve();
    server.put_articles(
        json!([{"id": "a", "title": "Ferry fares rise"}, {"id": "b", "title": "Bridge opens"}]),
    );
    server
}

/// A browser with a site key, behind a proxy that names its address.
fn browser_at(server: &Client, address: &str) -> Client {
    let key = server.ok("POST /v1/keys", json!({"scope": "site"}));
    server.with_key(text(&key["secret"])).with_header("x-forwarded-for", address)
}

fn new_visitor(browser: &Client) -> Client {
    browser.with_key(text(&browser.ok("POST /v1/tokens", json!({}))["token"]))
}

fn reads_of(server: &Client, article: &str) -> f64 {
    let ranked = server.ok("POST /v1/rank", json!({"articles": [article], "method": "trending"}));
    ranked["items"][0]["score"].as_f64().expect("a score").round()
}

#[test]
fn a_back_ends_anonymous_reads_all_count_and_their_retries_do_not() {
    let site = Site::new();
    let server = stocked(&site);
    let now = newsvane_records::Timestamp::now();
    let sent_twice = |events: Value| [(); 2].map(|()| server.add_events(events.clone())["new"].clone());
    assert_eq!(sent_twice(vec![json!({"article": "a"}); 10].into()), [10, 10]);
    assert_eq!(sent_twice(vec![json!({"article": "a", "time": now}); 10].into()), [10, 0]);
    assert_eq!(sent_twice((0..10).map(|k| json!({"article": "a", "id": k})).collect()), [10, 0]);
    assert_eq!(reads_of(&server, "a"), 40.0);
}

#[test]
fn many_visitors_at_one_address_get_their_own_lists_but_make_no_trend_even_in_a_replay() {
    let site = Site::new();
    let server = stocked(&site);
    let office = browser_at(&server, "192.0.2.1");
    for _ in 0..20 {
        let visitor = new_visitor(&office);
        visitor.add_events(json!([{"article": "a"}]));
        assert_eq!(visitor.recommend(json!({})), ["b"]);
    }
    for host in 2..7 {
        new_visitor(&browser_at(&server, &format!("192.0.2.{host}"))).add_events(json!([{"article": "b"}]));
    }
    assert_eq!(["a", "b"].map(|article| reads_of(&server, article)), [3.0, 5.0]);
    drop(server);
    assert_eq!(reads_of(&site.serve(), "a"), 3.0);
}

#[test]
fn readers_who_have_signed_in_all_count_wherever_they_are() {
    let site = Site::new();
    let server = stocked(&site);
    for reader in 0..10 {
        let token = server.ok("POST /v1/tokens", json!({"reader": reader}));
        server.with_key(text(&token["token"])).add_events(json!([{"article": "a"}]));
    }
    assert_eq!(reads_of(&server, "a"), 10.0);
}

#[test]
fn a_read_that_is_taken_back_and_made_again_counts_once() {
    let site = Site::new();
    let server = stocked(&site);
    let ann = server.with_key(text(&server.ok("POST /v1/tokens", json!({"reader": "ann"}))["token"]));
    for _ in 0..5 {
        ann.add_events(json!([{"article": "a"}]));
        assert_eq!(ann.recommend(json!({})), ["b"]);
        ann.ok("DELETE /v1/readers/ann/events?article=a&kind=read", Value::Null);
        assert_eq!(ann.recommend(json!({})).len(), 2);
    }
    assert_eq!(reads_of(&server, "a"), 1.0);
}

#[test]
fn retries_do_not_use_up_the_votes_of_an_address() {
    let site = Site::new();
    let server = stocked(&site);
    let home = browser_at(&server, "192.0.2.1");
    for visitor in [(); 3].map(|()| new_visitor(&home)) {
        for _ in 0..3 {
            visitor.add_events(json!([{"article": "a", "id": "click"}]));
        }
    }
    assert_eq!(reads_of(&server, "a"), 3.0);
}

#[test]
fn the_anonymous_showings_from_one_address_are_bounded() {
    let site = Site::new();
    let server = stocked(&site);
    let showings = Value::from_iter((0..500).map(|k| json!({"article": "a", "kind": "shown", "list": k})));
    let counts = browser_at(&server, "192.0.2.1").add_events(showings);
    assert_eq!(counts, json!({"received": 500, "new": 3, "duplicates": 497}));
}

#[test]
fn a_visitor_can_name_only_so_many_articles_that_have_not_arrived() {
    let site = Site::new();
    let server = stocked(&site);
    server.put_articles(json!([{"id": "embargoed", "published": "2999-01-01T00:00:00Z"}]));
    let visitor = new_visitor(&browser_at(&server, "192.0.2.1"));
    let counts = visitor.add_events((0..500).map(|k| json!({"article": k})).collect());
    assert_eq!(counts, json!({"received": 500, "new": 200, "duplicates": 0, "unknown_articles": 300}));
    let counts = visitor.add_events(json!([{"article": "a"}, {"article": "embargoed"}]));
    assert_eq!(counts, json!({"received": 2, "new": 1, "duplicates": 0, "unknown_articles": 1}));
}

#[test]
fn an_address_past_its_quota_is_told_so_and_others_are_not() {
    let site = Site::with_settings("[limits]\nhourly_events = 10\nhourly_tokens = 2");
    let server = stocked(&site);
    let (greedy, other) = (browser_at(&server, "192.0.2.1"), browser_at(&server, "192.0.2.2"));
    let visitors = [new_visitor(&greedy), new_visitor(&greedy)];
    let refusal = greedy.send("POST /v1/tokens", json!({}));
    assert_eq!((refusal.status, &refusal.headers["retry-after"]), (429, &20.into()));
    assert!(text(&refusal.body["detail"]).contains("limits.hourly_tokens"));

    let six = Value::from_iter((0..6).map(|k| json!({"article": "a", "id": k})));
    assert_eq!(visitors.map(|visitor| visitor.status("POST /v1/events", six.clone())), [200, 429]);
    assert_eq!(new_visitor(&other).status("POST /v1/events", six), 200);
}
