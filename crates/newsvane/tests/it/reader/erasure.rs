//! What erasure and retention leave, and what they end.

use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};
use std::thread;

use newsvane_feeds::test_site::Site as Web;
use newsvane_records::{Id, Timestamp};
use newsvane_store::{Location, Remains, Store};
use serde_json::{Value, json};

use super::{Reader, between, follow, site, token};
use crate::site::{Site, array, eventually, text};
use crate::succeeds;

const ANN: &str = "ann@example.com";

/// A number as snapshots have it.
fn varint(mut number: u64) -> Vec<u8> {
    let mut bytes = Vec::new();
    while number >= 0x80 {
        bytes.push(number as u8 | 0x80);
        number >>= 7;
    }
    [bytes, vec![number as u8]].concat()
}

/// Whether the hash of an id is in a snapshot, the change log or a table.
fn holds_hash(site: &Site, id: &str) -> [bool; 3] {
    let hash = id.parse::<Id>().expect("it is an id").fingerprint();
    [varint(hash), hash.to_string().into(), hash.to_be_bytes().into()]
        .map(|bytes| site.data_holds_bytes(&bytes))
}

#[test]
fn nothing_is_left_of_a_reader_or_their_articles_and_others_lose_nothing() {
    let (site, web) = (site(), Web::start());
    let server = site.serve();
    let (mut ann, mut bo) = (Reader::named(&server, ANN), Reader::named(&server, "bo"));
    follow(&ann, &web, "/own?token=SECRET1", "Quixley UNIVERSITY biopsy", "SECRET2");
    let left = follow(&ann, &web, "/left?token=SECRET3", "Zeppelin", "SECRET4");
    assert_eq!(ann.post("/feeds", &format!("action=remove&address={left}")), 303);
    for reader in [&ann, &bo] {
        follow(reader, &web, "/shared", "Ferry universe", "shared");
    }
    server.add_events(json!([{"reader": ANN, "article": "made-up-SECRET5", "list": "SECRET6"}]));
    server.stop();
    site.write("data/engine.snapshot", "Quixley");
    site.write("data/state-0.snapshot.partial", "Quixley");

    let secrets = ["SECRET", ANN, "Quixley", "UNIVERSITY", "Zeppelin"];
    let left = || Vec::from_iter(secrets.into_iter().filter(|secret| site.data_holds(secret)));
    assert_eq!((left(), holds_hash(&site, ANN)), (secrets.into(), [true; 3]));
    let server = site.serve();
    ann.client.base.clone_from(&server.base);
    assert_eq!(ann.post("/settings/data", ""), 303);
    drop(server);
    for _ in 0..2 {
        assert_eq!((left(), holds_hash(&site, ANN)), (vec![], [false; 3]));
        assert_eq!(holds_hash(&site, "https://post.example/SECRET2/0"), [false; 3]);
        let server = site.serve();
        bo.client.base.clone_from(&server.base);
        assert_eq!(["/history", "/saved", "/latest"].map(|path| bo.stories(path).len()), [2, 1, 2]);
        server.stop();
    }
}

#[test]
fn a_running_server_saves_no_word_of_an_erased_readers_again() {
    let (site, web) = (site(), Web::start());
    let server = site.serve();
    let ann = Reader::named(&server, ANN);
    follow(&ann, &web, "/own", "Quixley UNIVERSITY", "own");
    let bo = Reader::named(&server, "bo");
    follow(&bo, &web, "/other", "universe", "other");
    server.delete(&format!("/v1/readers/{ANN}"));
    eventually(|| server.metric("replaying") == 0);
    assert!(bo.page("/interests").contains("universe"));
    server.stop();
    assert!(!site.data_holds("Quixley") && !site.data_holds("UNIVERSITY"));
    assert_eq!([ANN, "bo"].map(|reader| holds_hash(&site, reader)[0]), [false, true]);
}

#[test]
fn a_server_finishes_an_erasure_that_a_crash_cut_short() {
    let site = site();
    let server = site.serve();
    server.put_articles(json!([{"id": "a"}]));
    server.read(ANN, "a");
    server.stop();
    let store = Store::open(&Location::Folder(site.path("data"))).unwrap();
    store.write(|writer| writer.erase_reader(&ANN.parse().unwrap(), Remains::Nothing)).unwrap();
    assert!(holds_hash(&site, ANN)[0]);
    let _server = site.serve();
    eventually(|| store.read().unwrap().unfinished_erasures().unwrap().is_empty());
    assert_eq!(holds_hash(&site, ANN), [false; 3]);
}

#[test]
fn erasure_ends_every_credential_and_the_id_can_start_afresh() {
    let site = site();
    let server = site.serve();
    let mut links = Vec::new();
    for _ in 0..2 {
        let link = token(&server, "ann");
        let (laptop, phone) = (Reader::with_key(&server, &link), Reader::with_key(&server, &link));
        assert_eq!(phone.post("/settings/atom", "on=true"), 303);
        let atom = format!("GET /for-you.atom?secret={}", between(&phone.page("/settings"), "secret=", "&"));
        let statuses = || {
            [
                phone.post("/shown", "article=a"),
                server.status(&format!("GET /sign-in?key={link}"), Value::Null),
                server.with_key(&link).status("GET /v1/topics", Value::Null),
                server.status(&atom, Value::Null),
            ]
        };
        assert_eq!(statuses(), [204, 303, 200, 200]);
        assert_eq!(laptop.post("/settings/data", ""), 303);
        assert_eq!(statuses(), [403, 403, 401, 404]);
        assert_eq!(server.status("GET /v1/readers/ann/export", Value::Null), 404);
        links.push(link);
    }
    links.push(token(&server, "ann"));
    server.stop();

    let moved = Site::new();
    succeeds(&mut site.command("export out --keys"));
    succeeds(moved.command("import --keys").arg(site.path("out")));
    for server in [site.serve(), moved.serve()] {
        let statuses = links.iter().map(|link| server.with_key(link).status("GET /v1/topics", Value::Null));
        assert_eq!(Vec::from_iter(statuses), [401, 401, 200]);
    }
}

#[test]
fn events_in_flight_do_not_bring_a_visitor_back() {
    let site = Site::with_settings("[server]\npublic_rate = 100000\npublic_burst = 100000");
    let server = site.serve();
    server.put_articles(json!([{"id": "a"}]));
    for _ in 0..5 {
        let visitor = server.ok("POST /v1/tokens", json!({}));
        let (browser, path) =
            (server.with_key(text(&visitor["token"])), format!("/v1/readers/{}", text(&visitor["reader"])));
        let (sent, preferences) = (AtomicUsize::new(0), format!("PATCH {path}/preferences"));
        let writes =
            [("POST /v1/events", json!([{"article": "a"}])), (&preferences, json!({"mute": [["rain"]]}))];
        thread::scope(|scope| {
            for (line, body) in writes.iter().cycle().take(6) {
                scope.spawn(|| {
                    while browser.status(line, body.clone()) != 401 {
                        sent.fetch_add(1, SeqCst);
                    }
                });
            }
            eventually(|| sent.load(SeqCst) > 10);
            browser.delete(&path);
        });
        assert_eq!(server.status(&format!("GET {path}/export"), Value::Null), 404);
    }
}

#[test]
fn erasures_share_their_snapshots_and_an_unknown_reader_needs_none() {
    let site = site();
    let server = site.serve();
    server.put_articles(json!([{"id": "a"}]));
    let snapshots = || site.read("log").matches("saved a snapshot").count();
    server.delete("/v1/readers/a-stranger");
    assert_eq!(snapshots(), 0);
    let visitors = [(); 12].map(|()| server.ok("POST /v1/tokens", json!({})));
    visitors.iter().for_each(|visitor| server.read(text(&visitor["reader"]), "a"));
    thread::scope(|scope| {
        for visitor in &visitors {
            let (browser, reader) = (server.with_key(text(&visitor["token"])), text(&visitor["reader"]));
            scope.spawn(move || browser.delete(&format!("/v1/readers/{reader}")));
        }
    });
    assert!((1..=6).contains(&snapshots()), "{}", snapshots());
    assert!(visitors.iter().all(|visitor| holds_hash(&site, text(&visitor["reader"])) == [false; 3]));
}

#[test]
fn retention_reaches_profiles_and_snapshots_without_a_restart() {
    let site = site();
    let server = site.serve();
    server.put_articles(json!([{"id": "old", "title": "Zeppelin"}, {"id": "new", "title": "Ferry"}]));
    let long_ago = Timestamp::now().plus_seconds(-10.0 * 86_400.0);
    server.add_events(json!(
        ["ann", "bo"].map(|reader| json!({"reader": reader, "article": "old", "time": long_ago}))
    ));
    server.read("ann", "new");
    server.stop();
    assert!(holds_hash(&site, "bo")[0]);

    // With no snapshot, the replay has both readers in memory before retention runs.
    let snapshots = std::fs::read_dir(site.path("data")).unwrap().map(|file| file.unwrap().path());
    snapshots
        .filter(|file| file.extension() == Some("snapshot".as_ref()))
        .for_each(|file| std::fs::remove_file(file).unwrap());
    site.write("settings.toml", "[storage]\nkeep_events_days = 7");
    let server = site.serve();
    eventually(|| site.read("log").contains("outlived its retention"));
    assert_eq!(array(&server.get("/v1/readers/ann")["interests"]).len(), 1);
    assert_eq!(server.recommend(json!({"reader": "ann"})), ["old"]);
    assert_eq!(["ann", "bo"].map(|reader| holds_hash(&site, reader)[0]), [true, false]);
}
