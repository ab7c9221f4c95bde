//! Every route of the API. What a timing adds to the store it also takes away, where there is a route for that.

use serde_json::{Value, json};

use super::lists::{self, recent_article};
use super::traffic::{send_events, send_visits};
use crate::data::{EXPERIMENT, HEAVY_READER, LONG_ARTICLE, Stream, article_id, reader_id};
use crate::installation::Installation;
use crate::report::{Table, attempt, grouped};
use crate::site::{Client, array, text};
use crate::timing::{FEW, MANY, SOME};

pub fn run(installation: &Installation) {
    let (server, world) = (installation.server(), &installation.world);
    lists::warm_up(server, world);
    let table = installation.table("Routes");
    for part in [other_lists, articles, events, readers, access, experiments, operations] {
        part(installation, &table);
    }
    attempt("Every route is timed", || require_every_route(server));
}

/// Declares the test that the log's lists name, so that it has a report.
pub fn declare_experiment(server: &Client) {
    if !array(&server.get("/v1/experiments")).iter().any(|experiment| experiment["name"] == EXPERIMENT) {
        server.ok("POST /v1/experiments", design(EXPERIMENT));
        server.ok(&format!("POST /v1/experiments/{EXPERIMENT}/stop"), Value::Null);
    }
}

fn design(name: &str) -> Value {
    json!({"name": name, "arms": [{"name": "a"}, {"name": "b"}]})
}

fn other_lists(installation: &Installation, table: &Table) {
    let (server, world) = (installation.server(), &installation.world);
    let related = |id: &str| server.time_get(&format!("/v1/articles/{id}/related")).lists(10);
    table.time("`POST /v1/recommend`, with a reader token", MANY, |k| {
        let token = server.ok("POST /v1/tokens", json!({"reader": world.regular(k)}));
        server.with_key(text(&token["token"])).time("POST /v1/recommend", json!({})).lists(10)
    });
    for count in [20, 300] {
        table.time(&format!("`POST /v1/rank`, {count} articles"), SOME, |k| {
            let articles = Value::from_iter((k..k + count).map(|k| recent_article(world, k)));
            server
                .time("POST /v1/rank", json!({"reader": world.regular(k), "articles": articles}))
                .lists(count as usize)
        });
    }
    table.time("`GET /v1/trending`", MANY, |_| server.time_get("/v1/trending").lists(10));
    table.time("`GET /v1/trending`, for a reader and a category", MANY, |k| {
        server.time_get(&format!("/v1/trending?reader={}&categories=science", world.regular(k))).lists(10)
    });
    table.time("`GET /v1/articles/{id}/related`", MANY, |k| related(&recent_article(world, k)));
    table.time("The same, of an old article", SOME, |k| {
        related(&article_id((installation.run + k) % (world.size.articles() / 2)))
    });
    table.time("The same, of the 1 MB article", SOME, |_| related(LONG_ARTICLE));
    table.time("`GET /v1/topics`", SOME, |_| server.time_get("/v1/topics").holds("\"words\"", 10));
}

fn articles(installation: &Installation, table: &Table) {
    let (server, world) = (installation.server(), &installation.world);
    let post = |articles: Vec<Value>| {
        server.time("POST /v1/articles", articles.clone().into()).says("received", articles.len())
    };
    let new_article = |k: u64| world.article(installation.run * 1000 + k);
    let path = |article: &Value| format!("/v1/articles/{}", text(&article["id"]));
    let post_and_delete = |articles: Vec<Value>| {
        let sample = post(articles.clone());
        articles.iter().for_each(|article| server.delete(&path(article)));
        sample
    };
    table.time("`POST /v1/articles`, one", SOME, |k| post_and_delete(vec![new_article(k)]));
    table.time("`POST /v1/articles`, 100", FEW, |k| {
        post_and_delete((100..200).map(|place| new_article(k * 100 + place)).collect())
    });
    table.time("`POST /v1/articles`, one of 1 MB", FEW, |k| {
        let mut article = world.long_article();
        article["id"] = format!("long-{}-{k}", installation.run).into();
        post_and_delete(vec![article])
    });
    table.time("`DELETE /v1/articles/{id}`", SOME, |k| {
        post(vec![new_article(k)]);
        server.time_delete(&path(&new_article(k)))
    });
    let get = |id: &str| server.time_get(&format!("/v1/articles/{id}")).says("id", id);
    table.time("`GET /v1/articles/{id}`", MANY, |k| get(&article_id(k * 7919 % world.size.articles())));
    table.time("The same, of 1 MB", SOME, |_| get(LONG_ARTICLE));

    let curate = |k: u64, curation: Value| {
        server
            .time(&format!("PUT /v1/articles/{}/curation", recent_article(world, k)), curation)
            .has_status(204)
    };
    table.time("`PUT /v1/articles/{id}/curation`", SOME, |k| {
        let sample = curate(k, json!({"hidden": true}));
        curate(k, json!({}));
        sample
    });
    (0..20).for_each(|k| drop(curate(k, json!({"hidden": true}))));
    table.time("`GET /v1/curation`, 20 articles", SOME, |_| {
        server.time_get("/v1/curation").holds("\"id\"", 20)
    });
    (0..20).for_each(|k| drop(curate(k, json!({}))));
}

fn events(installation: &Installation, table: &Table) {
    let (server, world) = (installation.server(), &installation.world);
    for (count, limit) in [(1, SOME), (100, SOME), (world.size.scaled(10_000), FEW)] {
        table.time(&format!("`POST /v1/events`, {}", grouped(count)), limit, |k| {
            send_visits(server, world, installation.run + count * 100 + k, count as usize)
        });
    }
    table.time("`DELETE /v1/readers/{id}/events`", SOME, |k| {
        server.add_events(json!([{"reader": world.regular(k), "article": LONG_ARTICLE, "kind": "dismiss"}]));
        server.time_delete(&format!(
            "/v1/readers/{}/events?article={LONG_ARTICLE}&kind=dismiss",
            world.regular(k)
        ))
    });
    lists::warm_up(server, world);
}

fn readers(installation: &Installation, table: &Table) {
    let (server, world, heavy) = (installation.server(), &installation.world, reader_id(HEAVY_READER));
    let profile = |reader: &str| server.time_get(&format!("/v1/readers/{reader}")).holds("\"strength\"", 1);
    table.time("`GET /v1/readers/{id}`", SOME, |k| profile(&world.regular(k)));
    table.time("The same, of the heavy reader", SOME, |_| profile(&heavy));
    let export = |reader: &str, events: u64| {
        server.time_get(&format!("/v1/readers/{reader}/export")).holds("\"article\"", events as usize)
    };
    table.time("`GET /v1/readers/{id}/export`", SOME, |k| export(&world.regular(k), 1));
    table.time("The same, of the heavy reader", FEW, |_| export(&heavy, world.size.heavy_events()));

    let word = world.vocabulary(1).topic_word(1, 0);
    let preferences = |k: u64| format!("/v1/readers/{}/preferences", world.regular(k));
    table.time("`PATCH /v1/readers/{id}/preferences`", SOME, |k| {
        let line = format!("PATCH {}", preferences(k));
        let sample = server.time(&line, json!({"follow": [[word]]})).holds(word, 1);
        server.ok(&line, json!({"unfollow": [[word]]}));
        sample
    });
    table.time("`GET /v1/readers/{id}/preferences`", SOME, |k| {
        server.time_get(&preferences(k)).holds("follow", 1)
    });

    let mut visitors = (0..).map(|k: u64| {
        let (number, random) = (installation.run * 1000 + k, &mut Stream::Request.of(k));
        send_events(server, &world.events_now(random, 20, |_| number));
        reader_id(number)
    });
    table.time("`POST /v1/readers/{id}/merge`, 20 events", SOME, |k| {
        let line = format!("POST /v1/readers/{}/merge", world.regular(k));
        server.time(&line, json!({"visitor": visitors.next()})).says("events", 20)
    });
    table.time("`DELETE /v1/readers/{id}`, 20 events", SOME, |_| {
        server.time_delete(&format!("/v1/readers/{}", visitors.next().unwrap()))
    });
}

fn access(installation: &Installation, table: &Table) {
    let (server, world) = (installation.server(), &installation.world);
    table.time("`POST /v1/tokens`", MANY, |k| {
        server.time("POST /v1/tokens", json!({"reader": world.regular(k)})).says("reader", world.regular(k))
    });
    let create = || server.time("POST /v1/keys", json!({"scope": "site"}));
    let revoke = |key: Value| server.time_delete(&format!("/v1/keys/{}", text(&key["id"])));
    table.time("`POST /v1/keys`", SOME, |_| {
        let made = create();
        revoke(made.json());
        made.says("scope", "site")
    });
    table.time("`DELETE /v1/keys/{id}`", SOME, |_| revoke(create().json()));
    let key = create().json();
    table.time("`GET /v1/keys`", SOME, |_| server.time_get("/v1/keys").holds(text(&key["id"]), 1));
    revoke(key);
}

fn experiments(installation: &Installation, table: &Table) {
    let server = installation.server();
    declare_experiment(server);
    let mut stops = Vec::new();
    table.time("`POST /v1/experiments`", FEW, |k| {
        let name = format!("test-{}-{k}", installation.run);
        let started = server.time("POST /v1/experiments", design(&name)).says("name", &*name);
        stops.push(server.time_text(&format!("POST /v1/experiments/{name}/stop"), "").says("name", name));
        started
    });
    table.row("`POST /v1/experiments/{name}/stop`", || stops);
    table.time("`GET /v1/experiments`", SOME, |_| server.time_get("/v1/experiments").holds(EXPERIMENT, 1));
    table.time("`GET /v1/experiments/{name}`", FEW, |_| {
        let report = server.time_get(&format!("/v1/experiments/{EXPERIMENT}"));
        let shown: u64 =
            array(&report.json()["results"]).iter().filter_map(|arm| arm["shown"].as_u64()).sum();
        assert!(shown > 0, "the report is empty");
        report.says("name", EXPERIMENT).noting(format!("{} showings", grouped(shown)))
    });
}

fn operations(installation: &Installation, table: &Table) {
    let texts = [
        ("/health/live", "live"),
        ("/health/ready", "ready"),
        ("/metrics", "newsvane_events_total"),
        ("/openapi.json", "/v1/recommend"),
        ("/docs/", "swagger"),
        ("/newsvane.js", "recommend"),
    ];
    for (path, text) in texts {
        table.time(&format!("`GET {path}`"), SOME, |_| installation.server().time_get(path).holds(text, 1));
    }
}

/// Holds the server's own count of requests against its OpenAPI document, so that a new route is not forgotten.
fn require_every_route(server: &Client) {
    let (document, metrics) = (server.get("/openapi.json"), server.get("/metrics"));
    for (route, methods) in document["paths"].as_object().unwrap() {
        for method in methods.as_object().unwrap().keys().map(|method| method.to_uppercase()) {
            let labels = format!("method=\"{method}\",route=\"{route}\"");
            assert!(text(&metrics).contains(&labels), "{method} {route} was never asked for");
        }
    }
}
