use super::*;
use crate::site::KEY;

/// The operations in the server's own document, so that a new route cannot be left out of these tests.
fn operations(server: &Client) -> Vec<String> {
    let document = server.get("/openapi.json");
    let paths =
        document["paths"].as_object().into_iter().flatten().filter(|(path, _)| !path.starts_with("/health"));
    let lines = paths.flat_map(|(path, item)| {
        item.as_object()
            .into_iter()
            .flatten()
            .map(move |(method, _)| format!("{} {path}", method.to_uppercase()))
    });
    lines.collect()
}

/// The operations that are not forbidden, when the id in the path is `id`.
fn allowed(admin: &Client, caller: &Client, id: &str) -> Vec<String> {
    let passes = |line: &String| {
        let body = match line.as_str() {
            "POST /v1/events" => json!([{"article": "a"}]),
            "POST /v1/rank" => json!({"articles": []}),
            _ => Value::Null,
        };
        let status = caller.status(&line.replace("{id}", id), body);
        assert_ne!(status, 401, "{line}");
        status != 403
    };
    let mut allowed: Vec<_> = operations(admin).into_iter().filter(passes).collect();
    allowed.sort();
    allowed
}

fn key(server: &Client, scope: &str) -> (Client, Value) {
    let made = server.ok("POST /v1/keys", json!({"scope": scope}));
    (server.with_key(text(&made["secret"])), made)
}

fn token(issuer: &Client, request: Value) -> (Client, Value) {
    let issued = issuer.ok("POST /v1/tokens", request);
    (issuer.with_key(text(&issued["token"])), issued)
}

const ANONYMOUS: [&str; 5] = [
    "GET /v1/articles/{id}/related",
    "GET /v1/trending",
    "POST /v1/events",
    "POST /v1/rank",
    "POST /v1/recommend",
];

#[test]
fn every_route_but_health_and_the_reference_needs_a_key() {
    let site = Site::new();
    let server = site.serve();
    assert!(operations(&server).len() > 20);
    for header in ["", "Bearer wrong", "Bearer nv_reader_AAAA", KEY] {
        let stranger = server.with_header("authorization", header);
        for line in operations(&server) {
            let reply = stranger.send(&line.replace("{id}", "a"), Value::Null);
            assert_eq!((reply.status, text(&reply.body["code"])), (401, "unauthenticated"), "{line}");
        }
        for path in ["/health/ready", "/health/live", "/openapi.json", "/docs/"] {
            stranger.get(path);
        }
    }
}

#[test]
fn a_site_key_can_only_act_anonymously_and_a_monitor_key_only_watch() {
    let site = Site::new();
    let server = site.serve();
    let (page, _) = key(&server, "site");
    assert_eq!(allowed(&server, &page, "ann"), [&ANONYMOUS[..], &["POST /v1/tokens"]].concat());
    for (line, body) in [
        ("POST /v1/recommend", json!({"reader": "ann"})),
        ("POST /v1/recommend", json!({"at": hours_ago(-9.0)})),
        ("POST /v1/rank", json!({"reader": "ann", "articles": []})),
        ("POST /v1/events", json!([{"article": "a"}, {"reader": "ann", "article": "a"}])),
        ("POST /v1/tokens", json!({"reader": "ann"})),
        ("GET /v1/trending?reader=ann", Value::Null),
        ("GET /v1/articles/a/related?at=2999-01-01T00:00:00Z", Value::Null),
    ] {
        assert_eq!(page.status(line, body), 403, "{line}");
    }
    assert_eq!(allowed(&server, &key(&server, "monitor").0, "ann"), ["GET /metrics"]);
}

#[test]
fn one_address_repeating_an_anonymous_read_counts_once() {
    let site = Site::new();
    let server = site.serve();
    let (page, _) = key(&server, "site");
    let reads = |from: &str, article| {
        json!([1.0, 2.0, 3.0].map(
            |hours| json!({"article": article, "time": hours_ago(hours), "list": format!("{from}-{hours}")})
        ))
    };
    let new = |from, article| {
        page.with_header("x-forwarded-for", from).ok("POST /v1/events", reads(from, article))["new"].clone()
    };
    assert_eq!(
        [new("192.0.2.1", "a"), new("192.0.2.1", "a"), new("192.0.2.1", "b"), new("192.0.2.2", "a")],
        [1, 0, 1, 1]
    );
}

#[test]
fn a_token_acts_for_one_reader_only() {
    let site = Site::new();
    let server = stocked(&site);
    let (ann, issued) = token(&server, json!({"reader": "ann"}));
    let mut expected = [&ANONYMOUS[..], &["GET /v1/topics"]].concat();
    expected.sort_unstable();
    assert_eq!(allowed(&server, &ann, "bo"), expected);
    assert_eq!(ann.status("POST /v1/events", json!([{"reader": "bo", "article": "a"}])), 403);
    assert_eq!(ann.status("POST /v1/recommend", json!({"reader": "bo"})), 403);

    ann.add_events(json!([{"article": "space-1"}]));
    assert!(!ann.recommend(json!({"count": 100})).contains(&"space-1".into()));
    assert_eq!(ann.get("/v1/readers/ann")["interests"][0]["reads"], 1);

    let genuine = text(&issued["token"]);
    for place in (10..genuine.len() - 1).step_by(3) {
        let other = if &genuine[place..=place] == "A" { "B" } else { "A" };
        let altered = [&genuine[..place], other, &genuine[place + 1..]].concat();
        assert_eq!(server.with_key(&altered).status("GET /v1/trending", Value::Null), 401);
    }
}

#[test]
fn tokens_outlast_a_restart_but_not_their_time_or_their_key() {
    let site = Site::new();
    let server = site.serve();
    let (page, made) = key(&server, "site");
    let (brief, _) = token(&page, json!({"seconds": 1}));
    let (_, lasting) = token(&page, json!({}));
    eventually(|| brief.status("GET /v1/trending", Value::Null) == 401);
    drop(server);

    let server = site.serve();
    let callers = [&made["secret"], &lasting["token"]].map(|secret| server.with_key(text(secret)));
    let statuses = || callers.each_ref().map(|caller| caller.status("GET /v1/trending", Value::Null));
    assert_eq!(statuses(), [200; 2]);
    server.delete(&format!("/v1/keys/{}", text(&made["id"])));
    assert_eq!(statuses(), [401; 2]);
}

#[test]
fn the_first_start_makes_a_key_that_is_neither_stored_nor_logged() {
    let site = Site::new();
    let server = site.start(&mut site.command("serve --log-level trace"));
    let secret = server.printed.split_whitespace().last().unwrap().to_owned();
    assert!(!server.with_key(&secret).get("/v1/keys").to_string().contains(&secret));
    server.with_key(&secret).delete("/v1/readers/private-person");
    server.stop();
    let log = site.read("log");
    assert!(
        log.contains("/v1/readers/{id}") && !log.contains(&secret) && !log.contains("private-person"),
        "{log}"
    );
    assert!(log.lines().all(|line| serde_json::from_str::<Value>(line).is_ok()), "{log}");
    assert!(!site.data_holds(&secret));

    let server = site.start(&mut site.command("serve"));
    assert_eq!(server.printed, "");
    server.with_key(&secret).get("/v1/keys");
    server.stop();
    assert!(crate::fails(site.command("serve").env("NEWSVANE_API_KEY", "short")).contains("at least 16"));
}

#[test]
fn cors_is_off_but_for_listed_origins() {
    let allows = |server: &Client, origin| {
        let browser =
            server.with_header("origin", origin).with_header("access-control-request-method", "POST");
        ["OPTIONS", "POST"].map(|method| {
            let reply = browser.with_key("wrong").send(&format!("{method} /v1/recommend"), Value::Null);
            reply.headers.contains_key("access-control-allow-origin")
        })
    };
    let (closed, open) = (Site::new(), Site::with_settings("[server]\norigins = ['https://news.example']"));
    assert_eq!(allows(&closed.serve(), "https://news.example"), [false; 2]);
    let server = open.serve();
    assert_eq!(allows(&server, "https://news.example"), [true; 2]);
    assert_eq!(allows(&server, "https://other.example"), [false; 2]);
}
