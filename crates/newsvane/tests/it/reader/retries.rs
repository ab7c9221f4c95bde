//! What the pages' script reports while replies go missing.

use newsvane_testbed::{Browser, with_chromium};
use serde_json::{Value, json};

use super::{site, token};
use crate::script::lose_replies;
use crate::site::{array, eventually};

with_chromium!(each_event_is_sent_again_and_counts_once_with_its_position);

fn each_event_is_sent_again_and_counts_once_with_its_position() {
    let site = site();
    let server = site.serve();
    server.put_articles(
        (0..25).map(|k| json!({"id": format!("a{k}"), "title": format!("Story{k}")})).collect(),
    );
    let browser = Browser::start();
    browser.open(&format!("{}/sign-in?key={}&back=/saved", server.base, token(&server, "ann")));
    lose_replies(&browser, "shown|react");
    browser.open(&format!("{}/latest", server.base));
    browser.follow("[rel=next]");
    browser.click(".story:nth-child(2) [value=like]");
    browser.wait_until("document.querySelector('[value=unlike]')");
    browser.follow(".story:nth-child(2) .headline a");
    browser.wait_until("sessionStorage['newsvane pending'] === '[]' && tries.size > 0");

    let second = || {
        let export = server.get("/v1/readers/ann/export");
        let events = array(&export["events"]).iter().filter(|event| event["position"] == 22);
        let mut kinds = Vec::from_iter(events.map(|event| event["kind"].clone()));
        kinds.sort_by_key(Value::to_string);
        kinds
    };
    eventually(|| second() == ["like", "read", "shown"]);
}
