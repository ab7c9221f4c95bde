//! Reading, in a browser.

use newsvane_feeds::test_site::Site as Web;
use newsvane_testbed::{Browser, with_chromium};
use serde_json::Value;

use super::{HOSTILE, PAGES, feed, site, token};
use crate::site::{Server, array, eventually};

with_chromium!(a_first_run_leads_to_a_page_that_learns, the_demos_link_opens_pages_that_fit_every_screen);

fn events(server: &Server, kind: &str) -> Vec<Value> {
    let ann = server.with_key(&token(server, "ann"));
    let export = ann.send("GET /v1/readers/ann/export", Value::Null).body;
    export
        .get("events")
        .map(array)
        .unwrap_or_default()
        .iter()
        .filter(|event| event["kind"] == kind)
        .cloned()
        .collect()
}

fn a_first_run_leads_to_a_page_that_learns() {
    let (site, web, browser) = (site(), Web::start(), Browser::start());
    let server = site.serve();
    let open = |path: &str| browser.open(&format!("{}{path}", server.base));
    let rockets =
        |selector| browser.texts(selector).iter().filter(|title| title.starts_with("Rocket")).count();

    open(&format!("/sign-in?key={}", token(&server, "ann")));
    assert_eq!(browser.address().path(), "/welcome");
    browser.fill("[name=address]", &feed(&web));
    browser.follow("[value=add]");
    browser.follow("[value=follow]");
    let before = browser.texts(".top .headline");
    eventually(|| !events(&server, "shown").is_empty());
    assert!(
        events(&server, "shown").len() < browser.texts(".story").len(),
        "the foot of the page was not seen"
    );

    browser.click(".top [value=dismiss]");
    eventually(|| events(&server, "dismiss").iter().any(|event| event["placement"] == "front"));
    browser.wait_until("document.activeElement.value === 'undismiss'");
    browser.click(".top .undo [value=undismiss]");
    eventually(|| events(&server, "dismiss").is_empty());

    for place in [1, 2] {
        open("/search?q=rocket");
        browser.follow(&format!(".story:nth-child({place}) .headline a"));
        eventually(|| events(&server, "read").len() == place);
    }
    open("/interests");
    browser.follow(".interest [value=mute]");
    assert!(browser.text(".choice").contains("Rocket"), "{}", browser.text("main"));
    open("/");
    assert!(rockets(".headline") == 0 && !browser.texts(".headline").is_empty());

    open("/interests");
    browser.follow("[value=unmute]");
    open("/");
    assert_ne!(browser.texts(".top .headline"), before);
    assert_eq!(rockets(".top > :first-child .headline"), 1, "{:?}", browser.texts(".top .headline"));
    assert!(browser.text(".top .reason").starts_with("Follows your interest"));
    assert_eq!(browser.errors(), [""; 0]);

    site.write(
        "feeds.opml",
        &format!("<opml><body><outline xmlUrl='{}'/></body></opml>", web.address("/notes")),
    );
    open("/feeds");
    browser.fill("[name=file]", &site.path("feeds.opml").to_string_lossy());
    browser.follow("[enctype] button");
    eventually(|| {
        open("/latest?source=Made-up+Notes");
        browser.texts(".headline") == [HOSTILE]
    });
    browser.follow(".headline a");
    assert_eq!(browser.text("h1"), HOSTILE);
    assert_eq!(browser.run("return window.hacked ?? document.querySelector('h1 *, [onerror]')"), Value::Null);
    open("/feeds");
    browser.check_layout("feeds-followed");
}

fn the_demos_link_opens_pages_that_fit_every_screen() {
    let (site, browser) = (site(), Browser::start());
    let demo = site.start(&mut site.command("demo"));
    browser.open(demo.printed.split_whitespace().find(|word| word.contains("/sign-in?")).expect("a link"));
    let press = |key| {
        let event = format!("new KeyboardEvent('keydown', {{key: '{key}', bubbles: true}})");
        browser.run(&format!("document.activeElement.dispatchEvent({event})"))
    };
    let second = browser.texts(".top .headline").remove(1);
    for key in "jjs".chars() {
        press(key);
    }
    browser.wait_until("document.querySelector('[value=unsave]')");
    for path in PAGES.into_iter().chain(["search?q=moon", "article?id=space-3", "sign-in", "saved"]) {
        browser.open(&format!("{}/{path}", demo.base));
        browser.check_layout(&format!("reader-{}", path.split('?').next().unwrap_or_default()));
    }
    assert_eq!(browser.texts(".headline"), [second]);
    browser.follow("[name=language][value=zh]");
    assert_eq!(browser.text("h1"), "收藏");
    assert_eq!(browser.errors(), [""; 0]);
}
