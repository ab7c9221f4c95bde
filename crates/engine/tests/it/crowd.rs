//! `trending`, `co-read` and `newest`, on cases worked out by hand.

use newsvane_engine::{Method, ReasonCode};
use newsvane_records::{Article, Kind};

use crate::site::{Site, event, id, ids};

#[test]
fn a_read_halves_every_hour_in_whatever_order_it_arrives() {
    let mut site = Site::new().stocked();
    site.now = 6000;
    let reads = [("a", 6000), ("b", 5880), ("c", 0), ("d", 5940)];
    site.apply(&reads.map(|(reader, at)| event(reader, "oil-1", Kind::Read, at)));
    assert!((site.score("anyone", Method::Trending, "oil-1") - 1.75).abs() < 1e-4);
    site.now += 60;
    assert!((site.score("anyone", Method::Trending, "oil-1") - 0.875).abs() < 1e-4);
}

#[test]
fn one_reader_repeating_a_read_makes_no_trend() {
    let mut site = Site::new().stocked();
    site.apply(&["a", "b"].map(|reader| event(reader, "chess-7", Kind::Read, 0)));
    (0..30).for_each(|_| site.read("pusher", "oil-7"));
    for method in [Method::Trending, Method::Blend] {
        assert_eq!(ids(&site.list("anyone", method))[0], "chess-7", "{method}");
    }
}

#[test]
fn a_crawler_counts_for_next_to_nothing() {
    let mut site = Site::new().stocked();
    let crawl: Vec<_> =
        (0..1000).map(|page| event("crawler", &format!("archive-{page}"), Kind::Read, 0)).collect();
    site.apply(&crawl);
    site.read("crawler", "oil-1");
    assert!(site.score("anyone", Method::Trending, "oil-1") < 0.01);
}

#[test]
fn reads_that_came_before_their_article_count() {
    let mut site = Site::new().stocked();
    site.read("early", "late");
    assert!(!ids(&site.list("anyone", Method::Trending)).contains(&"late"));
    site.now = 30;
    site.put([Article::new(id("late"))]);
    let first = &site.list("anyone", Method::Trending).items[0];
    assert_eq!(first.id.as_str(), "late");
}

#[test]
fn co_read_is_the_share_of_what_came_next_and_with_it() {
    let mut site = Site::new().stocked();
    for (reader, next) in [("a", "chess-1"), ("b", "chess-1"), ("c", "opera-1")] {
        site.apply(&["oil-1", next].map(|article| event(reader, article, Kind::Read, 0)));
    }
    site.apply(&[event("me", "oil-1", Kind::Read, 0)]);
    let list = site.list("me", Method::CoRead);
    assert_eq!(ids(&list)[..2], ["chess-1", "opera-1"]);
    // Two of three, with a prior of two, on three scales of "next" and at half weight on two of "together".
    assert!((list.items[0].score - 4.0 * 2.0 / 5.0).abs() < 1e-4);
    assert_eq!(list.items[0].reason.code, ReasonCode::ReadNext);
    assert!(list.items[0].reason.to_string().starts_with("often read after “barrel"));
}

#[test]
fn a_read_in_a_later_visit_is_read_with_but_not_after() {
    let mut site = Site::new().stocked();
    site.read("a", "oil-1");
    site.now += 31;
    site.read("a", "chess-1");
    site.read("me", "oil-1");
    assert_eq!(site.list("me", Method::CoRead).items[0].reason.code, ReasonCode::ReadTogether);
}

#[test]
fn newest_goes_by_date_alone() {
    let list = Site::new().busy().all("anyone", Method::Newest);
    assert!(list.items.is_sorted_by(|a, b| a.date >= b.date));
}

#[test]
fn related_articles_share_words_or_readers() {
    let mut site = Site::new().stocked();
    site.read("a", "oil-1");
    site.read("a", "opera-3");
    let related = site
        .answers()
        .related(&id("oil-1"), &newsvane_engine::Request { count: 50, ..site.request("me", Method::Blend) })
        .unwrap()
        .unwrap();
    assert!(ids(&related).contains(&"opera-3") && !ids(&related).contains(&"oil-1"));
    assert!(
        related.items.len() > 5 && ids(&related).iter().all(|id| id.starts_with("oil") || *id == "opera-3")
    );
    assert_eq!(site.answers().related(&id("unknown"), &site.request("me", Method::Blend)), Ok(None));
}
