//! Servers and senders whose clocks are wrong.

use newsvane_records::Timestamp;
use newsvane_testbed::{FakeClock, with_faketime};
use serde_json::{Value, json};

use crate::site::{Client, KEY, Server, Site, array, ids};

with_faketime!(
    a_short_jump_of_the_servers_clock_leaves_no_trace,
    a_server_recovers_from_having_run_by_a_clock_that_was_ahead,
    a_server_recovers_from_having_run_by_a_clock_that_was_behind,
);

fn serve_by(site: &Site, clock: &FakeClock) -> Server {
    let mut command = site.command("serve");
    clock.govern(command.env("NEWSVANE_API_KEY", KEY));
    site.start(&mut command)
}

/// Reads of an article by so many new readers.
fn read_by(server: &Client, readers: usize, article: &str) {
    let read = |k| json!({"reader": format!("{article}-fan-{k}"), "article": article});
    server.add_events(Value::from_iter((0..readers).map(read)));
}

/// A server with the articles `a`, `b` and `c`, of which five people have read the first.
fn stocked(site: &Site, clock: &FakeClock) -> Server {
    let server = serve_by(site, clock);
    server.put_articles(json!([{"id": "a"}, {"id": "b"}, {"id": "c"}]));
    read_by(&server, 5, "a");
    server
}

/// The articles that are being read, each with about how many have.
fn trending(server: &Client) -> Vec<(String, u32)> {
    let list = server.get("/v1/trending");
    let reads = array(&list["items"]).iter().map(|item| item["score"].as_f64().unwrap_or(0.0).round() as u32);
    ids(&list).into_iter().zip(reads).filter(|&(_, reads)| reads > 0).collect()
}

fn a_short_jump_of_the_servers_clock_leaves_no_trace() {
    let site = Site::new();
    let clock = FakeClock::new(site.path("clock"));
    let server = stocked(&site, &clock);
    for (days, readers, article) in [(365, 2, "b"), (-365, 1, "c")] {
        clock.set_days_ahead(days);
        read_by(&server, readers, article);
    }
    clock.set_days_ahead(0);
    assert_eq!(trending(&server), [("a".into(), 5), ("b".into(), 2), ("c".into(), 1)]);
}

fn a_server_recovers_from_having_run_by_a_clock_that_was_ahead() {
    let site = Site::new();
    let clock = FakeClock::new(site.path("clock"));
    stocked(&site, &clock).stop();
    clock.set_days_ahead(365);
    let server = serve_by(&site, &clock);
    read_by(&server, 9, "b");
    server.stop();

    let server = site.serve();
    read_by(&server, 2, "c");
    assert_eq!(trending(&server), [("a".into(), 5), ("c".into(), 2)]);
}

fn a_server_recovers_from_having_run_by_a_clock_that_was_behind() {
    let site = Site::new();
    let clock = FakeClock::new(site.path("clock"));
    stocked(&site, &clock).stop();
    clock.set_days_ahead(-365);
    let server = serve_by(&site, &clock);
    read_by(&server, 9, "b");
    server.stop();
    assert_eq!(trending(&site.serve()), [("a".into(), 5)]);
}

#[test]
fn an_event_from_a_fast_clock_is_stored_at_its_arrival_and_counts_once() {
    let site = Site::new();
    let server = site.serve();
    let events =
        json!([{"reader": "ann", "article": "a", "time": Timestamp::now().plus_seconds(8.0 * 3600.0)}]);
    assert_eq!([(); 2].map(|()| server.add_events(events.clone())["new"].clone()), [1, 0]);
    let stored = server.get("/v1/readers/ann/export")["events"][0]["time"].clone();
    assert!(serde_json::from_value::<Timestamp>(stored).unwrap() <= Timestamp::now());
}

#[test]
fn articles_that_come_first_do_not_move_the_log_clock() {
    const THEN: i64 = 1_400_000_000;
    let site = Site::new();
    let server = site.serve_by_log();
    server.put_articles(json!([{"id": "a", "published": THEN}, {"id": "later", "published": THEN + 9_000_000}, {"id": "undated"}]));
    server.add_events(Value::from_iter(
        (0..5).map(|k| json!({"reader": k, "article": "a", "time": THEN + 60})),
    ));
    assert_eq!(trending(&server), [("a".into(), 5)]);
    drop(server);
    assert_eq!(trending(&site.serve_by_log()), [("a".into(), 5)]);
}

#[test]
fn an_old_article_that_is_published_again_is_new_after_a_replay_too() {
    let site = Site::with_settings("[live]\nmin_articles = 0");
    let long_ago = Timestamp::now().plus_seconds(-400.0 * 86_400.0);
    site.write("articles.jsonl", &json!({"id": "old", "published": long_ago}).to_string());
    crate::succeeds(&mut site.command("import articles.jsonl"));
    let server = site.serve();
    server.put_articles(json!([{"id": "other"}]));
    server.put_articles(json!([{"id": "old", "published": Timestamp::now()}]));
    server.read("ann", "other");
    drop(server);
    assert_eq!(site.serve().recommend(json!({"method": "newest"})), ["old", "other"]);
}
