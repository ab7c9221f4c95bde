//! A store in which one record cannot be read.

use serde_json::{Value, json};

use crate::site::{KEY, Site, eventually, text};

fn alter(site: &Site, sql: &str) {
    let database = rusqlite::Connection::open(site.path("data/newsvane.db")).expect("the database opens");
    database.execute_batch(sql).expect("the statement runs");
}

#[test]
fn a_damaged_article_costs_only_itself_and_is_named() {
    let site = Site::new();
    site.serve()
        .put_articles(json!([{"id": "sound", "title": "Ferry"}, {"id": "broken", "title": "Bridge"}]));
    alter(&site, "UPDATE article_texts SET json = '{' WHERE json LIKE '%Bridge%'");

    let server = site.serve();
    server.read("ann", "broken");
    assert_eq!(server.recommend(json!({})), ["sound"]);
    assert!(site.read("log").contains(r#""article":"broken""#));
    let signed_in = server.with_header("content-type", "application/x-www-form-urlencoded");
    let signed_in = signed_in.try_send("POST /sign-in", &format!("key={KEY}")).unwrap();
    let cookie = signed_in.headers["set-cookie"].to_str().unwrap().split(';').next().unwrap();
    assert!(text(&server.with_header("cookie", cookie).get("/console")).contains("<code>broken</code>"));

    let export = site.command("export out").output().unwrap();
    assert!(!export.status.success() && String::from_utf8_lossy(&export.stderr).contains(r#"["broken"]"#));
    assert!(site.read("out/articles.jsonl").contains("Ferry"));

    assert_eq!(server.metric("faulty_articles"), 1);
    server.put_articles(json!([{"id": "broken", "title": "Bridge"}]));
    assert_eq!((server.metric("faulty_articles"), server.recommend(json!({})).len()), (0, 2));
}

#[test]
fn a_server_that_cannot_follow_the_log_says_so_until_it_can() {
    let site = Site::new();
    let server = site.serve();
    let health = || {
        let list = server.ok("POST /v1/recommend", json!({}));
        (server.status("GET /health/ready", Value::Null), server.metric("degraded"), list["degraded"] == true)
    };
    assert_eq!(health(), (200, 0, false));
    alter(&site, "INSERT INTO change_log (change) VALUES ('nonsense')");
    eventually(|| health() == (503, 1, true));
    alter(&site, r#"UPDATE change_log SET change = '"site_feeds"' WHERE change = 'nonsense'"#);
    eventually(|| health() == (200, 0, false));
}
