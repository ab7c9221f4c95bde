use super::*;

const START: &str = "POST /v1/experiments";

fn lists(server: &Client) -> Vec<Value> {
    (0..200).map(|reader| server.ok("POST /v1/recommend", json!({"reader": reader, "count": 2}))).collect()
}

fn arms(lists: &[Value]) -> Vec<&str> {
    lists.iter().map(|list| text(&list["experiment"]["arm"])).collect()
}

#[test]
fn readers_are_split_stably_and_clicks_are_reported_by_arm_and_placement() {
    let site = Site::new();
    let server = stocked(&site);
    let design =
        json!({"name": "trial", "arms": [{"name": "a", "weight": 3}, {"name": "b", "method": "newest"}]});
    server.ok(START, design.clone());
    let served = lists(&server);
    let in_b = arms(&served).iter().filter(|&&arm| arm == "b").count();
    assert!((30..70).contains(&in_b), "{in_b}");

    // Everyone in b reads their top item, and nobody in a does.
    let mut events = Vec::new();
    for (reader, list) in served.iter().enumerate() {
        let event = |k: usize, kind, placement| json!({"reader": reader, "list": list["list"], "article": ids(list)[k], "kind": kind, "placement": placement});
        events.extend([event(0, "shown", json!("top")), event(1, "shown", json!("side"))]);
        events.extend((list["method"] == "newest").then(|| event(0, "read", Value::Null)));
    }
    events.push(json!({"reader": 0, "list": "another", "article": "space-0"}));
    server.add_events(events.into());
    drop(server);

    let server = site.serve();
    assert_eq!(arms(&lists(&server)), arms(&served));
    assert!(server.ok("POST /v1/recommend", json!({"reader": 1, "method": "mtt"}))["experiment"].is_null());
    let report = server.get("/v1/experiments/trial");
    let [a, b] = array(&report["results"]) else { panic!("{report}") };
    assert_eq!((&a["shown"], &a["read"]), (&json!(2 * (200 - in_b)), &json!(0)));
    assert_eq!((&b["readers"], &b["rate"]), (&json!(in_b), &json!(0.5)));
    assert!(b["low"].as_f64() < Some(0.5) && b["lift"]["low"].as_f64() > Some(0.0), "{b}");
    let placements =
        array(&b["placements"]).iter().map(|found| (text(&found["placement"]), found["rate"].as_f64()));
    assert_eq!(Vec::from_iter(placements), [("side", Some(0.0)), ("top", Some(1.0))]);

    server.ok(START, design.clone());
    assert_eq!(server.status(START, json!({"name": "second", "arms": design["arms"]})), 409);
    server.ok("POST /v1/experiments/trial/stop", Value::Null);
    assert!(server.ok("POST /v1/recommend", json!({"reader": 1}))["experiment"].is_null());
    assert_eq!(server.get("/v1/experiments/trial")["results"], report["results"]);
}

#[test]
fn an_arm_can_have_settings_of_its_own() {
    let site = Site::with_settings("[variants.slow.crowd]\nhalf_life_hours = 1000");
    let server = site.serve();
    server.put_articles(json!([{"id": "then"}, {"id": "now"}]));
    let earlier =
        (0..5).map(|k| json!({"reader": format!("fan-{k}"), "article": "then", "time": hours_ago(9.0)}));
    server.add_events(Value::from_iter(earlier.chain([json!({"reader": "fan", "article": "now"})])));
    let design = |variant| {
        let arms = json!([{"name": "a", "method": "trending"}, {"name": "b", "method": "trending", "variant": variant}]);
        json!({"name": "decay", "arms": arms})
    };
    assert_eq!(server.send(START, design("unknown")).body["field"], "arms[1].variant");
    server.ok(START, design("slow"));
    let served = lists(&server);
    assert!(arms(&served).contains(&"a") && arms(&served).contains(&"b"));
    for (list, arm) in served.iter().zip(arms(&served)) {
        assert_eq!(ids(list)[0], if arm == "a" { "now" } else { "then" });
    }
}
