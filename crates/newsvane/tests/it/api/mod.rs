//! The HTTP API, through a real server.

mod access;
mod durability;
mod experiments;
mod faults;
mod limits;
mod lists;
mod operations;
mod proxies;
mod readers;
mod sizes;

use newsvane_records::Timestamp;
use newsvane_service::Method;
use serde_json::{Value, json};

use crate::site::{Client, Server, Site, array, encoded, eventually, ids, text};

const NOTHING: [&str; 0] = [];

/// Four made-up stories on each of three subjects, with ids such as `space-0`.
const SUBJECTS: [(&str, &str, [&str; 4]); 3] = [
    (
        "space",
        "rocket orbit",
        ["launch window opens", "booster lands safely", "satellite array grows", "crew returns home"],
    ),
    (
        "sport",
        "football league",
        ["striker scores twice", "keeper saves penalty", "coach quits club", "fans fill stadium"],
    ),
    (
        "money",
        "bank inflation",
        ["shares climb again", "bonds slide lower", "mortgages get cheaper", "savers earn more"],
    ),
];

fn hours_ago(hours: f64) -> Timestamp {
    Timestamp::now().plus_seconds(-3600.0 * hours)
}

/// Stocks a server with the stories, and with a crowd that has read each subject.
fn stock(server: &Client) {
    let (mut articles, mut events) = (Vec::new(), Vec::new());
    for (subject, words, stories) in SUBJECTS {
        for (k, story) in stories.iter().enumerate() {
            let id = format!("{subject}-{k}");
            articles.push(json!({
                "id": id, "title": format!("{words} {story}"), "categories": [subject],
                "source": format!("paper-{}", k % 2), "language": if k == 3 { "en-GB" } else { "en-US" },
                "attributes": {"access": if k == 0 { "paid" } else { "free" }},
                "published": hours_ago(10.0 * (k + 1) as f64),
            }));
            let time = hours_ago(1.0 - 0.1 * k as f64);
            events.extend(
                (0..3).map(|n| json!({"reader": format!("{subject}-fan-{n}"), "article": id, "time": time})),
            );
        }
    }
    server.put_articles(articles.into());
    server.add_events(events.into());
}

/// A stocked server whose models are fitted.
fn stocked(site: &Site) -> Server {
    let server = site.serve();
    stock(&server);
    eventually(|| !array(&server.get("/v1/topics")["topics"]).is_empty());
    server
}

/// Every list that can be asked for on behalf of a reader, each with its name, under a filter.
fn every_list(server: &Client, reader: &str, filter: &Value) -> Vec<(String, Value)> {
    let (mut request, mut query) =
        (json!({"reader": reader, "count": 100}), format!("reader={}&count=100", encoded(reader)));
    for (name, value) in filter.as_object().into_iter().flatten() {
        request[name] = value.clone();
        for value in value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice) {
            query += &format!("&{name}={}", encoded(&value.as_str().map_or(value.to_string(), Into::into)));
        }
    }
    let mut lists = Vec::from_iter(Method::ALL.map(|method| {
        request["method"] = json!(method);
        (method.to_string(), server.ok("POST /v1/recommend", request.clone()))
    }));
    lists.push(("the trending route".into(), server.get(&format!("/v1/trending?{query}"))));
    lists.push(("related".into(), server.get(&format!("/v1/articles/space-0/related?{query}"))));
    lists
}

/// Checks that every list offers an article, or that none does.
#[track_caller]
fn assert_offered(server: &Client, reader: &str, article: &str, expected: bool) {
    for (name, list) in every_list(server, reader, &Value::Null) {
        assert_eq!(ids(&list).contains(&article.into()), expected, "{article} in {name}: {list}");
    }
}
