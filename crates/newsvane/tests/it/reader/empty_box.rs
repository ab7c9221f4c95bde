//! What the pasted script tells a publisher whose box stays hidden.

use newsvane_feeds::test_site::Site as Pages;
use newsvane_testbed::{Browser, with_chromium};
use serde_json::json;

use crate::site::{Site, text};

with_chromium!(the_console_says_why_a_box_is_hidden);

fn the_console_says_why_a_box_is_hidden() {
    let (allowed, other, browser) = (Pages::start(), Pages::start(), Browser::start());
    let origin = |pages: &Pages| pages.address("/").origin().ascii_serialization();
    let site = Site::with_settings(&format!("[server]\norigins = [{:?}]", origin(&allowed)));
    let server = site.serve();
    let key = server.ok("POST /v1/keys", json!({"scope": "site"}));
    let (base, key) = (&server.base, text(&key["secret"]));
    let page = format!(
        r#"<script>warnings = ""; console.warn = (...parts) => warnings += parts</script>
        <newsvane-box></newsvane-box><script src="{base}/newsvane.js" data-key="{key}"></script>"#
    );
    let warns = |pages: &Pages, cause: &str| {
        browser.open(pages.reply("/", 200, &["Content-Type: text/html"], page.as_str()).as_str());
        browser.wait_until(&format!("warnings.includes({cause:?})"));
    };
    warns(&other, &format!("add {} to server.origins", origin(&other)));
    warns(&allowed, "no article to recommend");
    server.put_articles(json!([{"id": "a", "title": "Rain"}]));
    warns(&allowed, "a title and an http(s) url");
}
