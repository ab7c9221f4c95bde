//! `POST /v1/recommend`.

use newsvane_engine::Method;
use rand::RngExt;
use serde_json::{Value, json};

use crate::data::{HEAVY_READER, LONG_ARTICLE, REGULARS, Stream, World, article_id, reader_id};
use crate::installation::Installation;
use crate::report::Table;
use crate::site::{Client, Server};
use crate::timing::{FEW, MANY, SOME, Sample};

const RECOMMEND: &str = "POST /v1/recommend";
const DEEP_PAGE: usize = 20;

/// One of the articles of the last 30 days, in turn from the latest.
pub fn recent_article(world: &World, k: u64) -> String {
    let live = world.size.live_articles();
    article_id(live.end - 1 - k % (live.end - live.start))
}

pub fn list(server: &Client, reader: &str) -> Sample {
    server.time(RECOMMEND, json!({"reader": reader})).lists(10)
}

/// Brings the regular readers into memory.
pub fn warm_up(server: &Client, world: &World) {
    (0..REGULARS).for_each(|k| drop(list(server, &world.regular(k))));
}

pub fn run(installation: &Installation) {
    let (server, world) = (installation.server(), &installation.world);
    warm_up(server, world);
    methods(installation, &installation.table("Lists of 10, by method"));
    let table = installation.table("Lists by `blend`");
    readers(server, world, &table);
    options(server, world, &table);
}

fn methods(installation: &Installation, table: &Table) {
    let (server, world) = (installation.server(), &installation.world);
    let list = |reader: &str, method: Method| {
        server.time(RECOMMEND, json!({"reader": reader, "method": method})).lists(10)
    };
    let random = &mut Stream::Request.of(installation.run);
    let heavy = reader_id(HEAVY_READER);
    list(&heavy, Method::Blend);
    for method in Method::ALL {
        table.time(&format!("`{method}`, a regular reader in memory"), MANY, |k| {
            list(&world.regular(k), method)
        });
        table.time(&format!("`{method}`, an occasional reader who must be loaded"), SOME, |_| {
            let mut anyone = (0..1000).map(|_| reader_id(random.random_range(0..world.size.readers())));
            anyone
                .find_map(|reader| if_it_loads(server, || list(&reader, method)))
                .expect("all are in memory")
        });
        table.time(&format!("`{method}`, the heavy reader"), SOME, |_| list(&heavy, method));
    }
}

fn readers(server: &Server, world: &World, table: &Table) {
    let heavy = reader_id(HEAVY_READER);
    table.time("No reader", MANY, |_| server.time(RECOMMEND, json!({})).lists(10));
    table.time("An unknown reader", MANY, |k| list(server, &format!("unknown-{k}")));
    table.time("A recent newcomer's first list", MANY, |k| {
        list(server, &reader_id(world.size.readers() - 1 - k))
    });
    (0..10).for_each(|k| drop(list(server, &reader_id(k))));
    table.time("One of the ten keenest readers", MANY, |k| list(server, &reader_id(k % 10)));
    let after_reading = |reader: &str, k: u64| {
        server.read(reader, &recent_article(world, k));
        list(server, reader)
    };
    table.time("A regular reader, right after their own read", SOME, |k| after_reading(&world.regular(k), k));
    table.time("The heavy reader, right after their own read", SOME, |k| after_reading(&heavy, k));
    // Taking an event back has its reader loaded again.
    let after_being_dropped = |reader: &str| {
        server.add_events(json!([{"reader": reader, "article": LONG_ARTICLE, "kind": "dismiss"}]));
        server.delete(&format!("/v1/readers/{reader}/events?article={LONG_ARTICLE}&kind=dismiss"));
        if_it_loads(server, || list(server, reader)).expect("the reader stayed in memory")
    };
    table.time("A regular reader who must be loaded", SOME, |k| after_being_dropped(&world.regular(k)));
    table.time("The heavy reader, who must be loaded", FEW, |_| after_being_dropped(&heavy));
}

fn options(server: &Server, world: &World, table: &Table) {
    let recent = |count: u64| Value::from_iter((0..count).map(|k| recent_article(world, k)));
    let requests = [
        ("One category", json!({"categories": ["science"]})),
        ("One source", json!({"sources": ["made-up-en-7"]})),
        ("One language", json!({"languages": ["zh"]})),
        ("One attribute", json!({"attributes": {"access": "paid"}})),
        (
            "A category, a language and an attribute",
            json!({"categories": ["sport"], "languages": ["en"], "attributes": {"access": "paid"}}),
        ),
        ("No older than a week", json!({"max_age_hours": 168})),
        ("Excluding the latest 200", json!({"exclude": recent(200)})),
        ("With 20 articles as `context`", json!({"context": recent(20)})),
        ("With the 1 MB article as `context`", json!({"context": [LONG_ARTICLE]})),
        ("With `explain`", json!({"explain": true})),
        ("100 items", json!({"count": 100})),
        ("1,000 items", json!({"count": 1000})),
    ];
    for (what, mut request) in requests {
        let items = request["count"].as_u64().unwrap_or(10) as usize;
        table.time(what, SOME, |k| {
            request["reader"] = world.regular(k).into();
            server.time(RECOMMEND, request.clone()).lists(items)
        });
    }
    table.time("A filter that nothing passes", SOME, |k| {
        server.time(RECOMMEND, json!({"reader": world.regular(k), "sources": ["nobody"]})).lists(0)
    });
    for page in [2, DEEP_PAGE] {
        table.time(&format!("Page {page}"), SOME, |k| {
            let request = |cursor: Value| json!({"reader": world.regular(k), "cursor": cursor});
            let cursor =
                (1..page).fold(Value::Null, |at, _| server.ok(RECOMMEND, request(at))["cursor"].take());
            assert!(cursor.is_string(), "the list ended early");
            server.time(RECOMMEND, request(cursor)).lists(10)
        });
    }
}

/// The sample, if the request loaded a reader.
fn if_it_loads(server: &Server, request: impl FnOnce() -> Sample) -> Option<Sample> {
    let before = server.metric("readers_loaded_total");
    Some(request()).filter(|_| server.metric("readers_loaded_total") != before)
}
