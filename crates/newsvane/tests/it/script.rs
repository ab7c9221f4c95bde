//! The pasted script, on a publisher's pages at another origin.

use newsvane_feeds::test_site::Site as Pages;
use newsvane_testbed::{Browser, with_chromium};
use serde_json::{Value, json};

use crate::site::{Server, Site, array, eventually, text};

with_chromium!(
    nobody_is_tracked_without_consent,
    a_visitor_is_followed_until_they_withdraw,
    a_denial_holds_in_other_tabs,
    a_visitor_who_gets_no_token_still_gets_a_list,
    each_event_is_sent_again_and_counts_once_with_its_position,
);

const HOSTILE: &str = "<img src=x onerror=\"window.hacked=1\"> & <b>央行</b>";
const LINKS: &str = "#top a";

struct Publisher {
    browser: Browser,
    server: Server,
    pages: Pages,
    _site: Site,
}

impl Publisher {
    /// Each page has a box on screen and another far below, and allows no inline script or style.
    fn open(root_attributes: &str) -> Self {
        Self::with_settings("", root_attributes)
    }

    fn with_settings(settings: &str, root_attributes: &str) -> Self {
        let pages = Pages::start();
        let origin = pages.address("/").origin().ascii_serialization();
        let site = Site::with_settings(&format!("[server]\norigins = [{origin:?}]\n{settings}"));
        let server = site.serve();
        let key = server.ok("POST /v1/keys", json!({"scope": "site"}));
        server.put_articles(json!([
            {"id": "home", "title": "The harbour reopens", "url": "/home"},
            {"id": "bank", "title": HOSTILE, "url": "/bank", "source": "<i>Made-up Times</i>"},
            {"id": "rain", "title": "Rain is on its way", "url": pages.address("/rain").as_str()},
        ]));
        let (base, key) = (&server.base, text(&key["secret"]));
        let policy = format!("Content-Security-Policy: default-src {base}");
        for id in ["home", "bank", "rain"] {
            let page = format!(
                r#"<!doctype html><html {root_attributes}><meta charset="utf-8">
                <newsvane-box id="top" placement="top"><h2>Recommended for you</h2></newsvane-box>
                {}<newsvane-box id="foot" placement="foot"></newsvane-box>
                <script async src="{base}/newsvane.js" data-key="{key}" data-article="{id}"></script>"#,
                "<br>".repeat(200)
            );
            pages.reply(&format!("/{id}"), 200, &["Content-Type: text/html", &policy], page);
        }
        let publisher = Self { browser: Browser::start(), server, pages, _site: site };
        publisher.visit("/home");
        publisher
    }

    fn visit(&self, path: &str) {
        self.browser.open(self.pages.address(path).as_str());
        self.browser.wait_until("document.querySelectorAll('newsvane-box[filled]').length === 2");
    }

    fn say(&self, consent: &str) {
        self.browser.run(&format!("document.documentElement.dataset.newsvaneConsent = {consent:?}"));
    }

    fn visitor(&self) -> String {
        let name = "Object.keys(localStorage).find(name => name.includes('visitor'))";
        self.browser.wait_until(name);
        text(&self.browser.run(&format!("return JSON.parse(localStorage[{name}]).reader"))).into()
    }

    /// Each event as its kind, its article and any placement.
    fn events_of(&self, reader: &str) -> Vec<String> {
        let export = self.server.send(&format!("GET /v1/readers/{reader}/export"), Value::Null).body;
        let events = export.get("events").map(array).unwrap_or_default().iter();
        let describe = |event: &Value| {
            assert_eq!(event["list"].is_string(), event["placement"].is_string());
            Vec::from_iter(["kind", "article", "placement"].iter().filter_map(|&name| event[name].as_str()))
                .join(" ")
        };
        let mut events = Vec::from_iter(events.map(describe));
        events.sort();
        events
    }
}

fn nobody_is_tracked_without_consent() {
    let publisher = Publisher::open("");
    let Publisher { browser, server, .. } = &publisher;
    let mut titles = browser.texts(LINKS);
    titles.sort();
    assert_eq!(titles, [HOSTILE, "Rain is on its way"]);
    assert_eq!(browser.texts("#top small"), ["<i>Made-up Times</i>"]);
    assert_eq!(browser.run("return window.hacked ?? document.querySelector('img, b, i')"), Value::Null);
    browser.check_layout("script");

    browser.follow("#top a[href$=rain]");
    browser.wait_until("document.querySelector('#top a[href$=home]')");
    let stored = "return localStorage.length + sessionStorage.length + document.cookie.length";
    assert_eq!((browser.run(stored), server.metric("events_total")), (json!(0), 0));

    // Nothing was held back to be sent later.
    publisher.say("granted");
    let visitor = publisher.visitor();
    eventually(|| publisher.events_of(&visitor) == ["read rain", "shown bank top", "shown home top"]);
    assert_eq!(browser.errors(), [""; 0]);
}

fn a_visitor_is_followed_until_they_withdraw() {
    let publisher = Publisher::open(r#"data-newsvane-consent="granted""#);
    let Publisher { browser, server, .. } = &publisher;
    let visitor = publisher.visitor();
    eventually(|| publisher.events_of(&visitor) == ["read home", "shown bank top", "shown rain top"]);

    // The click and the page that it opens are one read.
    browser.follow("#top a[href$=rain]");
    let expected = ["read home", "read rain top", "shown bank top", "shown bank top", "shown rain top"];
    eventually(|| publisher.events_of(&visitor) == expected);
    assert_eq!(browser.texts(LINKS), [HOSTILE]);
    browser.run("document.querySelector('#foot').scrollIntoView()");
    eventually(|| publisher.events_of(&visitor).contains(&"shown bank foot".into()));

    publisher.say("denied");
    browser.wait_until("localStorage.length === 0");
    assert_eq!(server.status(&format!("GET /v1/readers/{visitor}/export"), Value::Null), 404);

    // A token that no longer works is replaced.
    let stale = json!({"token": "nv_reader_stale", "reader": "stale"}).to_string();
    browser.run(&format!("localStorage['newsvane visitor {}/v1/'] = {stale:?}", server.base));
    publisher.visit("/bank");
    assert!(![&*visitor, "stale"].contains(&&*publisher.visitor()));
}

/// From the next page on, a request to these paths reaches the server but gets no reply, then 503, then 429.
pub fn lose_replies(browser: &Browser, paths: &str) {
    let source = format!(
        "const real = fetch; window.tries = new Map();
        window.fetch = async (address, options) => {{
          if (!/{paths}/.test(address)) return real(address, options);
          const body = String(options.body), tried = tries.get(body) ?? 0;
          tries.set(body, tried + 1);
          if (tried === 1 || tried === 2) return new Response('', {{status: tried === 1 ? 503 : 429}});
          const response = await real(address, options);
          if (tried === 0) throw new TypeError('lost');
          return response;
        }};"
    );
    browser.devtools("Page.addScriptToEvaluateOnNewDocument", json!({"source": source}));
}

fn each_event_is_sent_again_and_counts_once_with_its_position() {
    let publisher = Publisher::open("");
    let Publisher { browser, server, .. } = &publisher;
    lose_replies(browser, "events");
    publisher.visit("/home");
    publisher.say("granted");
    let visitor = publisher.visitor();
    let settled = "tries.size > 0 && !Object.keys(localStorage).some(name => name.includes('pending'))";
    eventually(|| publisher.events_of(&visitor).len() == 3);
    browser.wait_until(settled);

    // The page is left before the click is acknowledged.
    let second = browser.run("return document.querySelector('#top li:nth-child(2) a').pathname.slice(1)");
    browser.follow("#top li:nth-child(2) a");
    publisher.say("granted");
    browser.wait_until(settled);
    let export = server.get(&format!("/v1/readers/{visitor}/export"));
    let events = array(&export["events"]).iter().filter(|event| event["article"] == second);
    let events = Vec::from_iter(events.map(|event| json!([event["kind"], event["position"]])));
    assert_eq!(events, [json!(["shown", 2]), json!(["read", 2])]);
}

/// A frame stands in for the other tab, as it has its own script and shares the storage.
fn a_denial_holds_in_other_tabs() {
    for other_tab in ["", "BroadcastChannel = class { addEventListener() {} postMessage() {} }"] {
        let publisher = Publisher::open(r#"data-newsvane-consent="granted""#);
        let Publisher { browser, server, .. } = &publisher;
        browser.devtools("Page.setBypassCSP", json!({"enabled": true}));
        browser.devtools("Page.addScriptToEvaluateOnNewDocument", json!({"source": other_tab}));
        publisher.visit("/home");
        let visitor = publisher.visitor();
        browser.run("document.body.prepend(Object.assign(document.createElement('iframe'), {src: '/rain'}))");
        browser.wait_until("frames[0].document.querySelector('#foot a')");

        publisher.say("denied");
        browser.wait_until("localStorage.length === 0");
        let events = server.metric("events_total");
        browser.run("frames[0].document.querySelector('#foot a').dispatchEvent(new MouseEvent('auxclick'))");
        // This box asks after whatever the click has sent.
        browser.run(
            "frames[0].document.body.insertAdjacentHTML('beforeend', '<newsvane-box id=new></newsvane-box>')",
        );
        browser.wait_until("frames[0].document.querySelector('#new[filled]')");
        assert_eq!(
            (browser.run("return localStorage.length"), server.metric("events_total")),
            (json!(0), events)
        );
        assert_eq!(server.status(&format!("GET /v1/readers/{visitor}/export"), Value::Null), 404);
    }
}

fn a_visitor_who_gets_no_token_still_gets_a_list() {
    let publisher = Publisher::with_settings("[limits]\nhourly_tokens = 1", "");
    let key = publisher.server.ok("POST /v1/keys", json!({"scope": "site"}));
    publisher.server.with_key(text(&key["secret"])).ok("POST /v1/tokens", json!({}));
    publisher.browser.run("document.querySelector('#top ol').replaceChildren()");
    publisher.say("granted");
    publisher.browser.wait_until("document.querySelectorAll('#top a').length === 2");
    assert_eq!(publisher.browser.run("return Object.keys(localStorage).join().includes('visitor')"), false);
}
