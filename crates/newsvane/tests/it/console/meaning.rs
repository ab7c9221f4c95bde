use newsvane_encoder::testing::{Faults, Mirror};
use newsvane_testbed::with_chromium;

use super::*;
use crate::embeddings::{site, titled};
use crate::site::text;

with_chromium!(one_button_fetches_the_model_and_it_is_used_without_a_restart);

fn one_button_fetches_the_model_and_it_is_used_without_a_restart() {
    let site = site();
    let mirror = Mirror::start(&site.path("toy"));
    let server =
        site.start(site.command("serve").env("NEWSVANE_API_KEY", KEY).env("HF_ENDPOINT", &mirror.address));
    server.put_articles(titled(&["ferry", "bridge"]));
    let browser = Browser::speaking("zh");
    let welcome = format!("{}/welcome", server.base);
    sign_in(&browser, &server, text(&server.ok("POST /v1/tokens", json!({"reader": "ann"}))["token"]));
    browser.open(&welcome);
    assert_eq!(browser.texts("#model"), [""; 0]);
    let status = browser.run(
        "const body = new URLSearchParams({csrf: document.querySelector('[name=csrf]').value});
         return fetch('/console/meaning', {method: 'POST', body}).then((response) => response.status)",
    );
    assert_eq!(status, 403);
    sign_in(&browser, &server, KEY);
    browser.open(&welcome);
    assert_eq!(browser.text("#model button"), "下载模型（480 MB）");
    drop(browser);

    let browser = admin_of(&server);
    browser.open(&welcome);
    assert_eq!(browser.text("#model button"), "Download the model (480 MB)");
    assert!(mirror.requests().is_empty());
    mirror.set(Faults { corrupts: true, ..Faults::default() });
    browser.follow("#model button");
    browser.wait_until("document.querySelector('#model [role=alert]')?.textContent.includes('checksum')");
    check_page(&browser, "welcome-model");

    mirror.set(Faults::default());
    browser.open(&format!("{}/console/meaning", server.base));
    browser.follow("#model button");
    browser.wait_until("document.querySelector('#model .good')");
    browser.wait_until("document.querySelector('#model dd').textContent === '2'");
    check_page(&browser, "meaning");
}
