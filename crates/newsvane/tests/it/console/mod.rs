//! The console, in a browser.

mod editing;
mod meaning;
mod measuring;

use newsvane_testbed::Browser;
use serde_json::{Value, json};

use crate::site::{KEY, Server, Site};

const HOSTILE: &str = "<img src=x onerror=\"window.hacked=1\"> rocket & <b>火箭</b>";

/// A server with made-up articles `a0` to `a11`, of which the even are about space and the odd about money.
fn stocked(site: &Site) -> Server {
    let server = site.serve();
    let article = |k: usize| {
        let subject = ["rocket orbit", "bank inflation"][k % 2];
        let title = if k == 0 { HOSTILE.into() } else { format!("{subject} story{k} part{k} of{k}") };
        json!({"id": format!("a{k}"), "title": title, "source": format!("Paper {k}")})
    };
    server.put_articles(Value::from_iter((0..12).map(article)));
    server
}

fn sign_in(browser: &Browser, server: &Server, key: &str) {
    browser.open(&format!("{}/sign-in?back=/console", server.base));
    browser.fill("[name=key]", key);
    browser.follow("main button");
}

fn admin_of(server: &Server) -> Browser {
    let browser = Browser::start();
    sign_in(&browser, server, KEY);
    browser
}

/// Goes to a section by its tab, and waits for its figures.
fn go_to(browser: &Browser, section: &str) {
    browser.follow(&format!(".tabs a[href$={section}]"));
    browser.wait_until("!document.querySelector('[data-pending]')");
}

/// The words of each element that matches, one space apart.
fn rows(browser: &Browser, selector: &str) -> Vec<String> {
    browser.texts(selector).iter().map(|row| Vec::from_iter(row.split_whitespace()).join(" ")).collect()
}

/// Checks that the page fits both screens, breaks no rule of its policy, and made no markup of anybody's text.
#[track_caller]
fn check_page(browser: &Browser, name: &str) {
    browser.check_layout(&format!("console-{name}"));
    assert_eq!(browser.run("return window.hacked ?? document.querySelector('main img')"), Value::Null);
    assert_eq!(browser.errors(), [""; 0]);
}
