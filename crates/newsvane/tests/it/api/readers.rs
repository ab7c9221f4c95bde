use super::*;

const PREFERENCES: &str = "PATCH /v1/readers/ann/preferences";

fn interests(server: &Client) -> Vec<Value> {
    array(&server.get("/v1/readers/ann")["interests"]).to_vec()
}

fn interest_in(server: &Client, word: &str) -> Option<Value> {
    interests(server).into_iter().find(|interest| array(&interest["words"]).contains(&json!(word)))
}

#[test]
fn interests_are_data_and_can_be_muted_and_deleted_for_good() {
    let site = Site::new();
    let server = stocked(&site);
    for article in ["space-1", "sport-1", "money-1"] {
        server.read("ann", article);
    }
    let space = interest_in(&server, "rocket").unwrap();
    assert!(
        space["strength"].as_f64() > Some(0.0) && space["hit_rate"] == 0.5 && space["last_read"].is_string()
    );
    assert!(!array(&server.get("/v1/readers/ann")["windows"][0]["mix"]).is_empty());

    let sport = interest_in(&server, "football").unwrap();
    server.ok(
        PREFERENCES,
        json!({"mute": [space["words"]], "forget": [sport["words"]], "mute_sources": ["paper-1"]}),
    );
    let check = |server: &Client| {
        assert_offered(server, "ann", "space-2", false);
        assert_offered(server, "ann", "money-3", false);
        assert!(server.recommend(json!({"reader": "ann"})).contains(&"sport-2".into()));
        assert!(interest_in(server, "football").is_none() && interest_in(server, "bank").is_some());
    };
    check(&server);
    drop(server);
    let server = site.serve();
    check(&server);
    server.ok(PREFERENCES, json!({"unmute": [space["words"]], "unmute_sources": ["paper-1"]}));
    assert_offered(&server, "ann", "space-3", true);
}

#[test]
fn a_new_reader_can_start_from_keywords() {
    let site = Site::new();
    let server = stocked(&site);
    for (subject, words) in [("money", ["bank", "inflation"]), ("sport", ["football", "league"])] {
        server.ok(PREFERENCES, json!({"follow": [words], "unfollow": [["inflation", "bank"]]}));
        assert!(server.recommend(json!({"reader": "ann"}))[0].starts_with(subject));
        assert_eq!(array(&server.get("/v1/readers/ann/preferences")["followed"]).len(), 1);
    }
    assert_eq!(server.send(PREFERENCES, json!({"follow": [[" "]]})).body["field"], "follow");
}

#[test]
fn a_visitor_is_merged_into_an_account_at_sign_in() {
    let site = Site::new();
    let server = stocked(&site);
    let [visitor, account, other] = [json!({}), json!({"reader": "ann"}), json!({"reader": "bo"})]
        .map(|request| server.ok("POST /v1/tokens", request));
    let (browser, name) = (server.with_key(text(&visitor["token"])), text(&visitor["reader"]));
    browser.add_events(json!([{"article": "space-1"}]));
    browser.ok(&format!("PATCH /v1/readers/{name}/preferences"), json!({"mute": [["bank"]]}));
    server.read("ann", "space-2");
    server.ok(PREFERENCES, json!({"mute": [["football"]]}));
    assert_offered(&server, "ann", "space-1", true);

    let (ann, merge) = (server.with_key(text(&account["token"])), "POST /v1/readers/ann/merge");
    assert_eq!(ann.status(merge, json!({"visitor": name})), 403);
    assert_eq!(ann.status(merge, json!({"token": other["token"]})), 400);
    assert_eq!(ann.ok(merge, json!({"token": visitor["token"]})), json!({"events": 1}));
    assert_eq!(server.ok(merge, json!({"visitor": name})), json!({"events": 0}));
    assert_eq!(server.recommend(json!({"reader": "ann", "exclude": ["space-0"]})), ["space-3"]);
    assert_eq!(server.status(&format!("GET /v1/readers/{name}"), Value::Null), 404);
}

#[test]
fn an_erased_reader_is_in_no_file_and_does_not_come_back() {
    let (site, reader) = (Site::new(), "someone@example.com");
    let path = format!("/v1/readers/{reader}");
    let server = stocked(&site);
    server.add_events(json!([{"reader": reader, "article": "space-1", "list": format!("list-of-{reader}")}]));
    server.ok(&format!("PATCH {path}/preferences"), json!({"mute": [["football"]]}));
    let export = server.get(&format!("{path}/export"));
    assert_eq!(export["events"][0]["article"], "space-1");
    assert_eq!(export["choices"]["reader.preferences"]["muted"][0]["words"], json!(["football"]));
    server.stop();

    // The snapshot from before the erasure is the one that each later start loads.
    let mut server = site.serve();
    assert!(server.get(&path)["reads"] == 1 && site.data_holds(reader));
    server.delete(&path);
    for _ in 0..2 {
        assert!(!site.data_holds(reader) && site.read("log").contains("loaded a snapshot"));
        for path in [&path, &format!("{path}/export")] {
            assert_eq!(server.status(&format!("GET {path}"), Value::Null), 404);
        }
        assert_eq!(server.recommend(json!({"reader": reader, "count": 100})).len(), 12);
        drop(server);
        server = site.serve();
    }
}
