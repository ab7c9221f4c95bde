//! Feeds, from made-up sites that the tests serve on loopback.

mod allowance;
mod commands;
mod polling;
mod privacy;
mod proxied;

use std::fmt::Display;

use serde_json::Value;

use crate::site::{Site, array, text};
use crate::succeeds;

const SETTINGS: &str = "[feeds]\nallow_private_addresses = true\n";

fn site() -> Site {
    Site::with_settings(SETTINGS)
}

/// A feed of entries that are given as the end of their link and their title.
fn rss(name: &str, entries: &[(&str, &str)]) -> String {
    let item = |(end, title): &(&str, &str)| {
        format!("<item><link>{}</link><title>{title}</title></item>", link(end))
    };
    format!(
        "<rss><channel><title>{name}</title>{}</channel></rss>",
        String::from_iter(entries.iter().map(item))
    )
}

fn link(end: &str) -> String {
    format!("https://post.example/{end}")
}

fn run(site: &Site, words: impl Display) -> String {
    succeeds(&mut site.command(&words.to_string()))
}

fn json(site: &Site, words: &str) -> Value {
    serde_json::from_str(&run(site, format!("{words} --json"))).expect("the output is JSON")
}

/// The titles in a list, in alphabetical order.
fn titles(list: &Value) -> Vec<String> {
    let mut titles = Vec::from_iter(array(&list["items"]).iter().map(|item| text(&item["title"]).to_owned()));
    titles.sort();
    titles
}

fn seen_by(site: &Site, reader: &str) -> Vec<String> {
    titles(&json(site, &format!("recommend {reader} --method newest")))
}

/// The numbers of new and of edited articles that a refresh of one feed reports.
fn refresh(site: &Site, flags: &str) -> String {
    let table = run(site, format!("feeds refresh{flags}"));
    Vec::from_iter(table.lines().skip(1).flat_map(|row| row.split_whitespace().take(2))).join(" ")
}
