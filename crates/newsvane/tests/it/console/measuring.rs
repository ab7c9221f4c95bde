use newsvane_feeds::test_site::Site as Web;
use newsvane_records::Timestamp;
use newsvane_testbed::with_chromium;

use super::*;
use crate::site::ids;
use crate::{fails, succeeds};

with_chromium!(
    traffic_is_counted_by_method_and_outlasts_a_restart,
    an_experiment_is_started_measured_and_stopped,
    failing_feeds_come_first_and_secrets_stay_out,
);

/// Shows a reader four items, of which they read the first few.
fn browse(server: &Server, mut request: Value, reads: impl Fn(&Value) -> usize) {
    request["count"] = json!(4);
    let list = server.ok("POST /v1/recommend", request.clone());
    let event = |kind, id| json!({"reader": request["reader"], "article": id, "kind": kind, "list": list["list"], "placement": HOSTILE});
    let shown = ids(&list).into_iter().map(|id| event("shown", id));
    let read = ids(&list).into_iter().take(reads(&list)).map(|id| event("read", id));
    server.add_events(shown.chain(read).collect());
}

fn traffic_is_counted_by_method_and_outlasts_a_restart() {
    let site = Site::new();
    let server = stocked(&site);
    browse(&server, json!({"reader": 1, "method": "newest"}), |_| 3);
    browse(&server, json!({"reader": 2}), |_| 1);
    browse(&server, json!({"reader": 3}), |_| 0);
    let earlier = Timestamp::now().plus_seconds(-3.0 * 86_400.0);
    server.add_events(json!([
        {"article": "a1", "kind": "shown", "list": "front.blend"},
        {"article": "a1", "time": earlier},
        {"article": "late"},
        {"article": HOSTILE},
    ]));
    server.put_articles(json!([{"id": "late"}]));

    let browser = admin_of(&server);
    let methods = ["blend 8 1 12.5%", "newest 4 3 75.0%", "Lists made elsewhere 1 0 0.0%"];
    assert_eq!(rows(&browser, "#methods tbody tr"), methods);
    assert_eq!(browser.texts("#totals dd"), ["7", "13", "30.8%", "10.0%"]);
    assert_eq!(browser.texts("#unknown code"), [HOSTILE]);
    check_page(&browser, "traffic");
    browser.follow(".switch a[href$=day]");
    assert_eq!(browser.text("#totals dd"), "6");

    server.stop();
    let server = site.serve();
    assert!(site.read("log").contains("loaded a snapshot"));
    browser.open(&format!("{}/console", server.base));
    assert_eq!(rows(&browser, "#methods tbody tr"), methods);
}

fn an_experiment_is_started_measured_and_stopped() {
    let site = Site::new();
    let server = stocked(&site);
    let browser = admin_of(&server);
    go_to(&browser, "experiments");
    browser.fill("#start [name=name]", "trial");
    browser.follow("#start button");
    for reader in 0..30 {
        browse(&server, json!({"reader": reader}), |list| if list["method"] == "trending" { 2 } else { 0 });
    }

    let results = server.get("/v1/experiments/trial")["results"].take();
    let [a, b] = [0, 1].map(|arm| results[arm]["readers"].as_u64().expect("a count"));
    let expected =
        [format!("A blend {a} {} 0 0.0%", 4 * a), format!("B trending {b} {} {} 50.0%", 4 * b, 2 * b)];
    newsvane_testbed::eventually("the page has every event", || {
        go_to(&browser, "experiments");
        let arms = rows(&browser, "#arms tbody tr");
        (arms[0].starts_with(&expected[0]) && arms[1].starts_with(&expected[1])).then_some(())
    });
    assert_eq!(browser.text("#arms .good"), "Ahead");
    check_page(&browser, "experiments");

    browser.click("main summary");
    browser.follow("[action$=stop] button");
    assert!(server.get("/v1/experiments/trial")["stopped"].is_string());
    browser.fill("#start [name=name]", "trial");
    browser.follow("#start button");
    assert!(browser.text("[role=alert]").contains("an earlier experiment had this name"));
}

fn failing_feeds_come_first_and_secrets_stay_out() {
    let (web, site) = (Web::start(), Site::with_settings("[feeds]\nallow_private_addresses = true"));
    for (path, title) in [("/a?token=s3cret", "Harbour Post"), ("/b", "Valley Times")] {
        let feed = web.serve(path, format!("<rss><channel><title>{title}</title></channel></rss>"));
        succeeds(&mut site.command(&format!("feeds add {feed} --reader owner")));
    }
    web.reply("/b", 503, &[], "");
    fails(&mut site.command("feeds refresh --reader owner"));

    let server = site.serve();
    let browser = admin_of(&server);
    go_to(&browser, "feeds");
    assert_eq!(browser.texts(".tiles dd"), ["2", "1", "0"]);
    let [broken, sound] = &rows(&browser, "tbody tr")[..] else { panic!("two feeds") };
    assert!(["Valley Times", "in a row: 1", "503"].iter().all(|part| broken.contains(part)), "{broken}");
    assert!(sound.contains("Working") && !sound.contains("s3cret"), "{sound}");
    check_page(&browser, "feeds");
}
