use newsvane_testbed::with_chromium;

use super::*;
use crate::site::{array, ids, text};

with_chromium!(
    only_an_admin_gets_in,
    a_list_is_explained_and_looking_records_nothing,
    articles_are_pinned_hidden_and_released,
);

const SECTIONS: [&str; 6] = ["console", "experiments", "ranker", "lists", "curation", "feeds"];

/// The status of a form that is sent from the page, with the session's proof or without.
fn post(browser: &Browser, path: &str, is_proven: bool) -> Value {
    browser.run(&format!(
        "const csrf = {is_proven} ? document.querySelector('[name=csrf]').value : '';
        const fields = {{csrf, article: 'a1', action: 'hide', name: 'x', control: 'lda', challenger: 'mtt'}};
        return fetch('{path}', {{method: 'POST', body: new URLSearchParams(fields)}}).then(reply => reply.status)"
    ))
}

fn only_an_admin_gets_in() {
    let site = Site::new();
    let (server, browser) = (site.serve(), Browser::speaking("zh-CN"));
    browser.open(&format!("{}/console/lists", server.base));
    assert_eq!(browser.address().path(), "/sign-in");

    sign_in(&browser, &server, text(&server.ok("POST /v1/tokens", json!({"reader": "ann"}))["token"]));
    for section in SECTIONS {
        let path = if section == "console" { "/console".into() } else { format!("/console/{section}") };
        assert_eq!(
            browser.run(&format!("return fetch('{path}').then(reply => reply.status)")),
            403,
            "{path}"
        );
    }
    let forms = ["/console/curation", "/console/experiments", "/console/experiments/stop"];
    assert_eq!(forms.map(|path| post(&browser, path, true)), [403; 3]);
    sign_in(&browser, &server, KEY);
    assert_eq!(forms.map(|path| post(&browser, path, false)), [403; 3]);
    assert_eq!((server.get("/v1/curation"), server.get("/v1/experiments")), (json!([]), json!([])));

    // Every section copes with an empty store, and speaks Chinese.
    browser.errors();
    for section in SECTIONS {
        go_to(&browser, section);
        assert!(!browser.text("h1").is_ascii(), "{section}");
        check_page(&browser, &format!("empty-{section}"));
    }
}

fn a_list_is_explained_and_looking_records_nothing() {
    let site = Site::new();
    let server = stocked(&site);
    server.read("ann & bo", "a2");
    server.read("ann & bo", "a4");
    let browser = admin_of(&server);
    go_to(&browser, "ranker");
    assert!(browser.text("#digest").contains("Items sampled: 10. Recent readers sampled: 1."));
    let strengths =
        Vec::from_iter(browser.texts(".signals .number").iter().flat_map(|mean| mean.parse::<f64>()));
    assert!(strengths[0] > 0.0 && strengths.is_sorted_by(|a, b| a >= b), "{strengths:?}");
    check_page(&browser, "ranker");

    go_to(&browser, "lists");
    browser.follow("#digest a");
    assert_eq!(browser.text(".profile b"), "ann & bo");
    assert!(browser.texts(".explained h3").contains(&HOSTILE.into()));
    assert!(browser.text(".explained .why").contains("rocket"));
    assert!(browser.texts(".explained li:first-child dt").contains(&"Words".into()));
    check_page(&browser, "lists");

    browser.click("#whose option:last-child");
    browser.follow("#whose button");
    let served = server.ok("POST /v1/recommend", json!({"reader": "ann & bo", "method": "newest"}));
    assert_eq!(browser.texts(".explained code"), ids(&served));
    assert_eq!(server.metric("events_total"), 2);

    server.delete("/v1/readers/ann%20%26%20bo");
    go_to(&browser, "lists");
    assert!(!browser.text("main").contains("ann & bo"));
    let first = browser.texts(".explained code");
    browser.follow("[rel=next]");
    assert_eq!(browser.texts(".explained .place"), ["11", "12"]);
    assert!(browser.texts(".explained code").iter().all(|id| !first.contains(id)));
}

fn articles_are_pinned_hidden_and_released() {
    let site = Site::new();
    let server = stocked(&site);
    let browser = admin_of(&server);
    let list = || server.recommend(json!({"count": 12}));
    go_to(&browser, "lists");
    let hidden = browser.text(".explained li:not(:has([value=a0])) code");
    browser.follow(".explained li:not(:has([value=a0])) [value=hide]");
    browser.fill("#pin [name=article]", "a0");
    browser.fill("#pin [name=position]", "3");
    browser.follow("#pin button");
    for article in ["a0", "yet-to-come"] {
        browser.fill("#boost [name=article]", article);
        browser.follow("#boost button");
    }
    assert!(list()[2] == "a0" && !list().contains(&hidden), "{:?}", list());
    assert_eq!(browser.texts(".decided h3")[..2], [HOSTILE, "No article has this id yet"]);
    assert_eq!(browser.texts(".decided b"), ["Pinned at place 3", "Boosted ×2", "Boosted ×2", "Hidden"]);
    check_page(&browser, "curation");

    for action in ["unhide", "unpin", "unboost", "unboost"] {
        browser.follow(&format!(".decided [value={action}]"));
    }
    assert!(array(&server.get("/v1/curation")).is_empty() && list().contains(&hidden));
}
