//! Faults that have been reported against other recommenders.

use super::*;

#[test]
fn an_article_just_read_or_dismissed_does_not_come_back() {
    let site = Site::new();
    let server = stocked(&site);
    for (kind, article) in [("read", "space-1"), ("dismiss", "space-2"), ("dislike", "space-3")] {
        assert_offered(&server, "ann", article, true);
        server.add_events(json!([{"reader": "ann", "article": article, "kind": kind}]));
        assert_offered(&server, "ann", article, false);
    }
    server.delete("/v1/readers/ann/events?article=space-2&kind=dismiss");
    assert_offered(&server, "ann", "space-2", true);
    assert_offered(&server, "ann", "space-1", false);
}

#[test]
fn a_deleted_hidden_expired_or_embargoed_article_shows_nowhere() {
    let site = Site::new();
    let server = stocked(&site);
    let article =
        |id: &str| json!({"id": id, "title": format!("rocket orbit secret{}", id.replace('-', ""))});
    let gone = ["x-deleted", "x-hidden", "x-expired", "x-embargoed"];
    server.put_articles(gone.map(article).into());
    for id in gone {
        assert_offered(&server, "ann", id, true);
        for reader in ["bo", "space-fan-0"] {
            server.read(reader, id);
        }
    }
    server.delete("/v1/articles/x-deleted");
    server.ok("PUT /v1/articles/x-hidden/curation", json!({"hidden": true}));
    let (mut expired, mut embargoed) = (article("x-expired"), article("x-embargoed"));
    (expired["expires"], embargoed["published"]) = (json!(hours_ago(0.0)), json!(hours_ago(-1.0)));
    server.put_articles(json!([expired, embargoed]));

    let check = |server: &Client| {
        // Bo has read them all, so they could show in a reason or an interest.
        let lists = ["ann", "bo"].map(|reader| every_list(server, reader, &Value::Null)).concat();
        let others = ["/v1/topics", "/v1/readers/bo"].map(|path| (path.into(), server.get(path)));
        for (name, reply) in lists.into_iter().chain(others) {
            assert!(
                !reply.to_string().contains("secret") && !reply.to_string().contains("\"x-"),
                "{name}: {reply}"
            );
        }
        for method in Method::ALL {
            let articles = [&gone[..], &["sport-0"]].concat();
            let ranked =
                server.ok("POST /v1/rank", json!({"reader": "ann", "method": method, "articles": articles}));
            assert_eq!((ids(&ranked).len(), &*ids(&ranked)[0]), (5, "sport-0"), "{method}");
            assert!(!ranked.to_string().contains("secret"), "{method}: {ranked}");
        }
        for id in gone {
            assert_eq!(server.status(&format!("GET /v1/articles/{id}/related"), Value::Null), 404);
        }
    };
    check(&server);
    assert!(server.recommend(json!({"at": hours_ago(-2.0), "count": 100})).contains(&"x-embargoed".into()));
    drop(server);
    check(&site.serve());
}

#[test]
fn an_edit_leaves_nothing_of_the_old_article_in_force() {
    let site = Site::new();
    let server = stocked(&site);
    server.read("ann", "sport-0");
    let edited = json!({"id": "space-1", "title": "football league striker scores", "categories": ["sport"]});
    assert_eq!(server.put_articles(json!([edited])), json!({"received": 1, "new": 0, "replaced": 1}));
    assert_eq!(server.get("/v1/articles/space-1"), edited);
    for (name, list) in every_list(&server, "ann", &json!({"categories": ["space"]})) {
        assert!(!ids(&list).contains(&"space-1".into()), "{name}");
    }
    for (name, list) in every_list(&server, "ann", &json!({"categories": ["sport"]})) {
        assert!(!list.to_string().contains("booster"), "{name}");
    }
    for method in ["mtt", "mtt-static", "rocchio"] {
        assert_eq!(server.recommend(json!({"reader": "ann", "method": method}))[0], "space-1", "{method}");
    }
}

#[test]
fn the_same_id_twice_fails_nothing() {
    let site = Site::new();
    let server = stocked(&site);
    server.put_articles(json!([{"id": 7, "title": "first"}, {"id": "7", "title": "rocket orbit second"}]));
    assert_eq!(server.get("/v1/articles/7")["title"], "rocket orbit second");
    for (name, list) in every_list(&server, "ann", &json!({"exclude": ["sport-0", "sport-0"]})) {
        assert_eq!(ids(&list).iter().filter(|id| *id == "7").count(), 1, "{name}");
    }
    for method in Method::ALL {
        let request =
            json!({"method": method, "articles": [7, "7", "nil", "nil"], "context": ["money-0", "money-0"]});
        assert_eq!(ids(&server.ok("POST /v1/rank", request)), ["7", "nil"], "{method}");
    }
}

#[test]
fn a_retried_event_counts_once() {
    let site = Site::new();
    let mut server = site.serve_by_log();
    stock(&server);
    let time = hours_ago(0.0);
    let events =
        json!([{"reader": "ann", "article": "space-1", "time": time}, {"article": "sport-1", "time": time}]);
    assert_eq!(server.add_events(events.clone())["new"], 2);
    for _ in 0..2 {
        let before = (every_list(&server, "ann", &Value::Null), server.metric("events_total"));
        assert_eq!(server.add_events(events.clone()), json!({"received": 2, "new": 0, "duplicates": 2}));
        assert_eq!((every_list(&server, "ann", &Value::Null), server.metric("events_total")), before);
        drop(server);
        server = site.serve_by_log();
    }
}

#[test]
fn a_retry_with_no_time_cannot_be_told_from_a_second_read_but_starts_no_trend() {
    let site = Site::new();
    let server = site.serve();
    server.put_articles(json!([{"id": "retried"}, {"id": "liked"}]));
    ["bo", "cy"].into_iter().for_each(|reader| server.read(reader, "liked"));
    (0..9).for_each(|_| server.read("ann", "retried"));
    assert_eq!(ids(&server.get("/v1/trending")), ["liked", "retried"]);
    assert_eq!(server.get("/v1/readers/ann")["reads"], 1);
}

#[test]
fn any_text_works_as_an_id() {
    let site = Site::new();
    let server = stocked(&site);
    for id in
        ["https://example.com/a/1?x=1&y=2#z", "a:b", "100%", "%2F", " a b ", "马航/失联", "a+b", "\"'\\\0"]
    {
        let (article, reader) =
            (format!("/v1/articles/{}", encoded(id)), format!("/v1/readers/{}", encoded(id)));
        server.put_articles(json!([{"id": id, "title": "rocket orbit"}]));
        assert_eq!(server.get(&article)["id"], id);
        assert!(!ids(&server.get(&format!("{article}/related"))).is_empty());
        assert_offered(&server, id, id, true);
        server.add_events(json!([{"reader": id, "article": id, "list": id}]));
        assert_offered(&server, id, id, false);
        assert_eq!(server.get(&reader)["reader"], id);
        assert_eq!(server.get(&format!("{reader}/export"))["events"][0]["list"], id);
        for path in [article, reader] {
            server.delete(&path);
            assert_eq!(server.status(&format!("GET {path}"), Value::Null), 404);
        }
    }
}

#[test]
fn no_spelling_of_a_time_breaks_decay() {
    let site = Site::new();
    let server = stocked(&site);
    let read = |time: Value| json!([{"reader": "ann", "article": "money-0", "time": time}]);
    let spellings =
        [json!("2020-01-01T08:00:00.5+08:00"), json!(1_577_836_800.5), json!(1_577_836_800_500_i64)];
    assert_eq!(spellings.map(|time| server.add_events(read(time))["new"].clone()), [1, 0, 0]);
    let refusal = server.send("POST /v1/events", read(json!("2999-01-01T00:00:00Z")));
    assert_eq!(
        (refusal.status, &refusal.body["index"], &refusal.body["field"]),
        (400, &json!(0), &json!("time"))
    );

    // A sender whose clock runs fast counts as now, and so cannot outweigh five reads that have no time.
    server.add_events(json!([{"reader": "ann", "article": "money-1", "time": hours_ago(-20.0)}]));
    server.add_events(Value::from_iter((0..5).map(|k| json!({"reader": k, "article": "sport-2"}))));
    server.add_events(read(json!("0001-01-02T00:00:00Z")));
    server.put_articles(
        json!([{"id": "far", "published": "9999-01-01T00:00:00Z"}, {"id": "old", "published": 0}]),
    );
    assert_eq!(ids(&server.get("/v1/trending"))[0], "sport-2");
    for at in [json!(hours_ago(0.0)), json!("9999-01-01T00:00:00Z"), json!(hours_ago(-0.5).millis())] {
        for (name, list) in every_list(&server, "ann", &json!({"at": at})) {
            let items = array(&list["items"]);
            assert!(
                !items.is_empty() && items.iter().all(|item| item["score"].is_number()),
                "{name}: {list}"
            );
        }
    }
}

#[test]
fn empty_or_repeated_tags_are_harmless() {
    let site = Site::new();
    let server = stocked(&site);
    let odd = [json!([]), json!(null), json!([""]), json!(["rocket", "rocket", "", " "])];
    let articles = odd
        .iter()
        .enumerate()
        .map(|(k, tags)| json!({"id": k, "title": "", "tags": tags, "categories": tags}));
    server.put_articles(Value::from_iter(articles));
    for k in 0..odd.len() {
        server.read("ann", &k.to_string());
        assert_offered(&server, "ann", "space-1", true);
    }
    assert_eq!(server.get("/v1/readers/ann")["reads"], 4);
}

#[test]
fn an_empty_store_or_an_unknown_reader_is_no_error() {
    for serve in [Site::serve, Site::serve_by_log] {
        let site = Site::new();
        let server = serve(&site);
        for method in Method::ALL {
            assert_eq!(
                server.recommend(json!({"reader": "ann", "method": method, "context": ["nil"]})),
                NOTHING
            );
            assert_eq!(
                ids(&server.ok("POST /v1/rank", json!({"method": method, "articles": ["nil"]}))),
                ["nil"]
            );
        }
        assert_eq!(server.recommend(Value::Null), NOTHING);
        assert_eq!(ids(&server.get("/v1/trending")), NOTHING);
        assert_eq!(server.get("/v1/topics"), json!({"topics": []}));
        assert_eq!(server.add_events(json!([]))["new"], 0);
        assert_eq!(server.put_articles(json!([]))["new"], 0);
        stock(&server);
        assert_offered(&server, "ann", "space-1", true);
    }
}

#[test]
fn an_event_for_an_unknown_article_or_list_is_kept_until_it_makes_sense() {
    let site = Site::new();
    let server = stocked(&site);
    let time = hours_ago(0.1);
    let early =
        (0..9).map(|reader| json!({"reader": reader, "article": "late", "list": "never-ours", "time": time}));
    assert_eq!(server.add_events(Value::from_iter(early))["new"], 9);
    assert_eq!(server.metric("orphan_events_total"), 9);
    server.put_articles(json!([{"id": "late", "title": "rocket orbit"}]));
    assert_offered(&server, "0", "late", false);
    let top = &server.get("/v1/trending")["items"][0];
    assert_eq!((&top["id"], &top["published"]), (&json!("late"), &json!(time)));
    assert!(server.recommend(json!({"reader": 0, "method": "mtt"}))[0].starts_with("space"));
}

#[test]
fn memory_holds_a_window_and_the_rest_is_loaded_on_demand() {
    let site = Site::with_settings("[live]\nmin_articles = 0\nmax_articles = 40\n[readers]\nmax_cached = 40");
    let server = site.serve_by_log();
    let start = hours_ago(100.0);
    for batch in 0..20 {
        let (range, time) = (batch * 50..(batch + 1) * 50, |k: i32| start.plus_seconds(k.into()));
        server.put_articles(Value::from_iter(range.clone().map(|k| json!({"id": k, "published": time(k)}))));
        server
            .add_events(Value::from_iter(range.map(|k| json!({"reader": k, "article": k, "time": time(k)}))));
    }
    assert!(server.metric("readers_in_memory") <= 40 && server.metric("articles_in_memory") < 300);
    assert_eq!(server.get("/v1/readers/0")["reads"], 1);
    assert!(server.ok("POST /v1/rank", json!({"articles": [1]}))["items"][0]["published"].is_string());

    // An old article that is read again is live again, but not for someone who read it long ago.
    server.read("ann", "2");
    for method in Method::ALL {
        let offered = |reader| server.recommend(json!({"reader": reader, "method": method, "count": 200}));
        assert!(offered("bo").contains(&"2".into()) && !offered("2").contains(&"2".into()), "{method}");
    }
}
