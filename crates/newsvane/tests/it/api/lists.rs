use super::*;

#[test]
fn every_list_obeys_every_filter() {
    let site = Site::new();
    let server = stocked(&site);
    type Passes = fn(&str) -> bool;
    let filters: [(Value, Passes); 6] = [
        (json!({"categories": ["space", "money"]}), |id| !id.starts_with("sport")),
        (json!({"sources": ["paper-1"]}), |id| id.ends_with(['1', '3'])),
        (json!({"languages": ["en-gb"]}), |id| id.ends_with('3')),
        (json!({"max_age_hours": 25}), |id| id.ends_with(['0', '1'])),
        (json!({"attributes": {"access": "free"}}), |id| !id.ends_with('0')),
        (json!({"exclude": ["space-1", "sport-2"]}), |id| id != "space-1" && id != "sport-2"),
    ];
    let all = server.recommend(json!({"count": 100}));
    for (filter, passes) in filters {
        for (name, list) in every_list(&server, "ann", &filter) {
            let found = ids(&list);
            assert!(
                !found.is_empty() && found.iter().all(|id| passes(id)),
                "{name} with {filter}: {found:?}"
            );
            assert!(
                name == "related" || found.len() == all.iter().filter(|id| passes(id)).count(),
                "{name} with {filter}"
            );
        }
    }
}

#[test]
fn an_item_has_display_fields_and_a_reason_but_no_body() {
    let site = Site::new();
    let server = site.serve();
    let mut article = json!({
        "id": "a", "title": "T", "summary": "S", "url": "https://example.com/a", "image": "https://example.com/i",
        "source": "P", "language": "en", "categories": ["c"], "tags": ["t"], "published": "2020-01-01T00:00:00Z",
        "attributes": {"access": "paid"},
    });
    let shown = article.clone();
    article["body"] = json!("B");
    server.put_articles(json!([article]));
    let item = &server.ok("POST /v1/recommend", json!({}))["items"][0];
    assert!(shown.as_object().unwrap().iter().all(|(name, value)| item[name] == *value), "{item}");
    assert!(item["reason"].is_string() && item["score"].is_number() && item["body"].is_null(), "{item}");
}

#[test]
fn a_related_list_is_not_named_after_a_method() {
    let site = Site::new();
    let server = site.serve();
    server.put_articles(json!([{"id": "a"}]));
    let list = &server.get("/v1/articles/a/related")["list"];
    assert!(list.as_str().unwrap().ends_with(".related"), "{list}");
}

#[test]
fn paging_reaches_every_article_once_while_events_arrive() {
    let site = Site::new();
    let server = site.serve();
    server.put_articles(Value::from_iter(
        (0..450).map(|k| json!({"id": k, "published": hours_ago(f64::from(k % 50))})),
    ));
    for (turn, method) in Method::ALL.into_iter().enumerate() {
        let (mut request, mut served) =
            (json!({"reader": "ann", "method": method, "count": 100}), Vec::new());
        loop {
            let page = server.ok("POST /v1/recommend", request.clone());
            if ids(&page).is_empty() {
                assert!(page["cursor"].is_null());
                break;
            }
            served.extend(ids(&page).iter().map(|id| id.parse::<usize>().unwrap()));
            request["cursor"] = page["cursor"].clone();
            let crowd =
                (0..40).map(|k| json!({"reader": k, "article": (k * 11 + served.len() + turn) % 450}));
            server.add_events(Value::from_iter(crowd));
        }
        served.sort_unstable();
        assert_eq!(served, Vec::from_iter(0..450), "{method}");
    }
    assert_eq!(server.send("POST /v1/recommend", json!({"cursor": "?"})).body["field"], "cursor");
}

#[test]
fn pins_and_boosts_hold_until_they_lapse_and_outlast_a_rebuild() {
    let site = Site::new();
    let server = stocked(&site);
    let before = server.recommend(json!({"count": 12}));
    let (pinned, boosted, until) = (&before[11], &before[10], hours_ago(-1.0));
    server
        .ok(&format!("PUT /v1/articles/{pinned}/curation"), json!({"pin": {"position": 2, "until": until}}));
    server.ok(
        &format!("PUT /v1/articles/{boosted}/curation"),
        json!({"boost": {"factor": 1000, "until": until}}),
    );
    assert_eq!(server.recommend(json!({"count": 2})), [boosted.clone(), pinned.clone()]);
    drop(server);
    let server = site.serve();
    assert_eq!(server.recommend(json!({"count": 2})), [boosted.clone(), pinned.clone()]);
    let later = server.ok("POST /v1/recommend", json!({"at": hours_ago(-2.0), "count": 12}));
    assert!(!later.to_string().contains("editors"), "{later}");

    server.ok(&format!("PUT /v1/articles/{pinned}/curation"), json!({}));
    assert_eq!(array(&server.get("/v1/curation")).len(), 1);
    let refusal = server.send("PUT /v1/articles/a/curation", json!({"pin": {"position": 0, "until": until}}));
    assert_eq!((refusal.status, text(&refusal.body["field"])), (400, "pin.position"));
}

#[test]
fn context_makes_a_list_personal_and_asking_stores_nothing() {
    let site = Site::new();
    let server = stocked(&site);
    for subject in ["space", "money"] {
        let list = server.recommend(json!({"reader": "passer-by", "context": [format!("{subject}-0")]}));
        assert!(list[0].starts_with(subject) && !list.contains(&format!("{subject}-0")), "{list:?}");
    }
    assert_eq!(server.status("GET /v1/readers/passer-by", Value::Null), 404);
    assert!(!site.data_holds("passer-by"));
}
