use super::*;

#[test]
fn an_error_names_its_place_and_the_batch_is_not_taken() {
    let site = Site::new();
    let server = site.serve();
    let event = json!({"reader": "ann", "article": "a"});
    for (path, body, index, field) in [
        ("articles", json!([{"id": "a"}, {"title": "no id"}]), json!(1), "id"),
        ("articles", json!([{"id": "a"}, {"id": "b", "tags": ["x", 2]}]), json!(1), "tags[1]"),
        ("articles", json!([{"id": "a"}, {"id": "x".repeat(2049)}]), json!(1), "id"),
        ("events", json!([event, event, {"article": "a", "kind": "click"}]), json!(2), "kind"),
        ("events", json!([event, {"article": "a", "time": "noon"}]), json!(1), "time"),
        ("events", json!([event, {"article": "a", "seconds": -1}]), json!(1), "seconds"),
        ("events", json!([event, {"article": "a", "user": "ann"}]), json!(1), "user"),
        ("recommend", json!({"method": "magic"}), Value::Null, "method"),
        ("recommend", json!({"count": -1}), Value::Null, "count"),
    ] {
        let reply = server.send(&format!("POST /v1/{path}"), body);
        assert_eq!(reply.headers["content-type"], "application/problem+json");
        let found =
            (reply.status, text(&reply.body["code"]), &reply.body["index"], text(&reply.body["field"]));
        assert_eq!(found, (400, "invalid_input", &index, field));
    }
    for (line, body, code) in [
        ("POST /v1/events", "[{", "malformed_json"),
        ("GET /v1/articles/a", "", "not_found"),
        ("GET /v1/readers/ann", "", "not_found"),
        ("GET /v1/articles/%FF", "", "invalid_input"),
        ("GET /v1/trending?count=many", "", "invalid_input"),
        ("GET /v2", "", "not_found"),
        ("GET /v1/events", "", "method_not_allowed"),
    ] {
        assert_eq!(server.try_send(line, body).unwrap().body["code"], code, "{line}");
    }
}

#[test]
fn the_default_limits_admit_real_batches() {
    let site = Site::with_settings("[lda]\niterations = 1");
    let server = site.serve();
    let articles = (0..1000).map(|k| json!({"id": k, "body": format!("{:<20000}", "word")}));
    assert_eq!(server.put_articles(Value::from_iter(articles))["new"], 1000);
    let events = (0..10_000).map(|k| json!({"article": k, "kind": "shown"}));
    assert_eq!(server.add_events(Value::from_iter(events))["new"], 10_000);
}

#[test]
fn input_past_a_limit_is_refused() {
    let site = Site::with_settings(
        "[server]\nbody_bytes = 100_000\n[limits]\narticles = 2\nevents = 3\narticle_bytes = 99",
    );
    let server = site.serve();
    for (path, body, field) in [
        ("articles", json!([{"id": "a", "url": "x".repeat(5_000_000)}]), Value::Null),
        ("articles", json!([{"id": 1}, {"id": 2}, {"id": 3}]), Value::Null),
        ("articles", json!([{"id": 1, "title": "t", "body": "x".repeat(99)}]), json!("body")),
        ("events", Value::from(vec![json!({"article": 1}); 4]), Value::Null),
        ("events", json!([{"article": 1, "placement": "x".repeat(257)}]), json!("placement")),
        ("recommend", json!({"count": 1001}), json!("count")),
        ("recommend", json!({"context": vec![1; 201]}), json!("context")),
        ("rank", json!({"articles": vec![1; 10_001]}), json!("articles")),
    ] {
        let reply = server.send(&format!("POST /v1/{path}"), body);
        assert_eq!(
            (reply.status, text(&reply.body["code"]), &reply.body["field"]),
            (413, "too_large", &field)
        );
    }
}

#[test]
fn the_public_is_limited_by_address_and_admins_are_not() {
    let site = Site::with_settings("[server]\npublic_rate = 1\npublic_burst = 3");
    let server = site.serve();
    let page = server.with_key(text(&server.ok("POST /v1/keys", json!({"scope": "site"}))["secret"]));
    let visitor = server.with_key(text(&page.ok("POST /v1/tokens", json!({}))["token"]));
    let refusal = |caller: &Client| {
        (0..300).map(|_| caller.send("GET /v1/trending", Value::Null)).find(|reply| reply.status != 200)
    };
    for caller in [&page, &visitor] {
        let reply = refusal(caller).unwrap();
        assert!(reply.status == 429 && reply.headers.contains_key("retry-after"));
    }
    assert!(refusal(&server).is_none());
    let elsewhere = page.with_header("x-forwarded-for", "192.0.2.1");
    assert_eq!(elsewhere.status("POST /v1/events", vec![json!({"article": 1}); 501].into()), 413);
}

#[test]
fn writes_are_shed_while_the_store_is_held_and_lists_go_on() {
    let site = Site::with_settings("[server]\nbusy_requests = 2");
    let server = site.serve();
    server.put_articles(json!([{"id": "a"}]));
    let store = newsvane_store::Store::open(&newsvane_store::Location::Folder(site.path("data"))).unwrap();
    let (sender, statuses) = std::sync::mpsc::channel();
    std::thread::scope(|scope| {
        let held = store.write(|_| {
            for reader in 0..5 {
                let (sender, client) = (sender.clone(), server.clone());
                let events = json!([{"reader": reader, "article": "a"}]);
                scope.spawn(move || sender.send(client.status("POST /v1/events", events)));
            }
            assert_eq!(Vec::from_iter(statuses.iter().take(3)), [503; 3]);
            assert_eq!(server.recommend(json!({})), ["a"]);
            Ok::<_, newsvane_store::Error>(())
        });
        held.unwrap();
    });
    assert_eq!(Vec::from_iter(statuses.try_iter()), [200; 2]);
}
