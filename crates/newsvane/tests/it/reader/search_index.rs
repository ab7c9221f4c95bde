//! The search index's files, as servers keep them.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use newsvane_feeds::test_site::Site as Web;
use newsvane_testbed::Server as Postgres;
use serde_json::json;

use super::{Reader, feed, site};
use crate::site::{KEY, Server, encoded, eventually};
use crate::succeeds;

/// The term dictionaries, of which each segment has one, in a folder and those under it.
fn segments(folder: &Path) -> BTreeSet<PathBuf> {
    let mut found = BTreeSet::new();
    for path in fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path()) {
        found.extend(segments(&path));
        if path.extension().is_some_and(|ending| ending == "term") {
            found.insert(path);
        }
    }
    found
}

/// Has Ann follow a feed of her own, and waits until the server has indexed it.
fn ann_follows_a_feed(server: &Server, web: &Web) {
    let ann = Reader::named(server, "ann");
    assert_eq!(ann.post("/feeds", &format!("action=add&address={}", encoded(&feed(web)))), 303);
    assert_eq!(ann.stories("/search?q=rocket").len(), 8);
}

#[test]
fn a_restart_opens_the_index_and_a_backup_leaves_it_out() {
    let site = site();
    let server = site.serve();
    server.put_articles(json!([{"id": "a", "title": "Zeppelin lands"}]));
    assert_eq!(Reader::named(&server, "ann").stories("/search?q=zeppelin"), ["a"]);
    server.stop();
    let before = segments(&site.path("data"));
    assert_eq!(before.len(), 1);

    let server = site.serve();
    assert_eq!(Reader::named(&server, "ann").stories("/search?q=zeppelin"), ["a"]);
    assert_eq!(segments(&site.path("data")), before);
    succeeds(&mut site.command("backup copy"));
    assert!(segments(&site.path("copy")).is_empty());
}

#[test]
fn an_erasure_is_acknowledged_only_once_the_readers_articles_have_left_the_index() {
    let (site, web) = (site(), Web::start());
    let server = site.serve();
    ann_follows_a_feed(&server, &web);
    assert!(!segments(&site.path("data")).is_empty());
    server.delete("/v1/readers/ann");
    assert!(segments(&site.path("data")).is_empty());
}

#[test]
fn nodes_on_one_machine_each_keep_an_index_and_each_take_in_an_erasure() {
    let (site, web, url) = (site(), Web::start(), Postgres::shared().new_database());
    let start = || site.start(site.command("serve").env("NEWSVANE_DATA", &url).env("NEWSVANE_API_KEY", KEY));
    let (one, other) = (start(), start());
    ann_follows_a_feed(&one, &web);
    assert_eq!(Reader::named(&other, "ann").stories("/search?q=rocket").len(), 8);
    assert_eq!(segments(&site.path("cache/newsvane")).len(), 2);
    one.delete("/v1/readers/ann");
    eventually(|| segments(&site.path("cache/newsvane")).is_empty());
}
