//! Readers who follow feeds of their own.

use newsvane_engine::{Condition, Filter, Method, Request};
use newsvane_records::Article;

use crate::site::{Site, article, id, ids};

fn sorted(site: &Site, reader: &str) -> Vec<String> {
    let mut all = Vec::from_iter(ids(&site.all(reader, Method::Newest)).into_iter().map(String::from));
    all.sort();
    all
}

#[test]
fn a_shared_article_has_the_source_and_the_feed_that_its_reader_sees() {
    let mut site = Site::new();
    site.deliver(&[1, 2], [Article { source: Some("Feed 1".into()), ..article("shared", "news", 0) }]);
    site.follow("me", [2]);
    let found = |site: &Site, filter| {
        site.recommend(&Request { filter, ..site.request("me", Method::Newest) }).items.len()
    };
    for (feed, expected) in [(1, 0), (2, 1)] {
        assert_eq!(
            found(&site, Filter { sources: vec![format!("Feed {feed}")], ..Filter::default() }),
            expected
        );
        let attributes = Condition::all_of(&[("feed", format!("https://{feed}.example/"))].into());
        assert_eq!(found(&site, Filter { attributes, ..Filter::default() }), expected);
    }
    site.choose("me", |choices| choices.preferences.muted_sources = vec!["Feed 2".into()]);
    assert_eq!(found(&site, Filter::default()), 0);
}

#[test]
fn others_articles_on_the_same_subject_do_not_hide_ones_own() {
    let mut site = Site::with(|settings| settings.blend.candidates = 20);
    site.follow("me", [1]);
    site.deliver(&[1], (0..3).map(|n| article(&format!("oil-{n}"), "oil barrel crude", -5000 - 500 * n)));
    site.deliver(&[1], (0..200).map(|n| article(&format!("chess-{n}"), "chess pawn", -100 - 40 * n)));
    site.deliver(&[2], (0..600).map(|n| article(&format!("theirs-{n}"), "oil barrel crude", -50)));
    site.read("me", "oil-0");
    for method in [Method::Blend, Method::Mtt] {
        assert!(site.answers().retrieves(&site.request("me", method), &id("oil-2")).unwrap(), "{method}");
    }
}

#[test]
fn the_ranker_learns_only_from_what_a_reader_could_have_been_offered() {
    let mut site = Site::new();
    site.follow("me", [1]);
    site.deliver(&[1], [article("only", "oil", -5)]);
    site.deliver(&[2], (0..20).map(|n| article(&n.to_string(), "oil", -5)));
    // With nothing else to choose from, the read teaches nothing.
    site.read("me", "only");
    assert_eq!(site.engine.main().progress().reads.examples, 0);

    site.deliver(&[1], ["one", "other"].map(|name| article(name, "oil", -5)));
    site.read("me", "one");
    assert_eq!(site.engine.main().progress().reads.examples, 1);
}

#[test]
fn one_readers_feeds_push_out_nobody_elses_articles() {
    let mut site = Site::with(|settings| settings.live.max_articles = 100).stocked();
    site.follow("bo", [0]);
    site.follow("ann", 1..=40);
    site.deliver(&[0], (0..30).map(|n| article(&format!("bo-{n}"), "", -100 - n)));
    let before = sorted(&site, "bo");
    for feed in 1..=40 {
        site.deliver(&[feed], (0..80).map(|n| article(&format!("ann-{feed}-{n}"), "", 0)));
    }
    assert_eq!((before.len(), sorted(&site, "bo")), (48 + 30, before));
    assert_eq!(sorted(&site, "ann").len(), 48 + 70);
}

#[test]
fn a_slow_blog_still_shows() {
    let mut site = Site::with(|settings| settings.live.min_articles = 5).stocked();
    site.follow("me", [1, 2]);
    site.deliver(&[1], (0..20).map(|n| article(&format!("busy-{n}"), "", -n)));
    site.deliver(&[2], (0..15).map(|n| article(&format!("slow-{n}"), "", -(40 + n) * 1440)));
    site.now += 2 * 1440;
    site.read("another", "oil-1");
    assert_eq!(sorted(&site, "me").iter().filter(|id| id.starts_with("slow")).count(), 10);
}
