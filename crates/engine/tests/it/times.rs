//! Records whose times are wrong, late or missing.

use newsvane_engine::{Analyzed, Method};
use newsvane_records::{Article, DatedArticle, Event, Kind};

use crate::site::{Site, article, event, id, ids, minute};

const DAY: i64 = 24 * 60;

fn undated(count: usize) -> impl Iterator<Item = Article> {
    (0..count).map(|n| Article::new(id(&format!("archive-{n}"))))
}

#[test]
fn a_back_fill_does_not_make_its_reader_a_crawler() {
    let mut site = Site::new().stocked();
    site.read("ann", "chess-1");
    site.apply(&Vec::from_iter(
        (1..1000).map(|n| event("ann", &format!("old-{n}"), Kind::Read, -n * DAY / 3)),
    ));
    site.read("ann", "oil-1");
    assert!((site.score("anyone", Method::Trending, "oil-1") - 1.0).abs() < 1e-4);
}

#[test]
fn an_undated_archive_does_not_pass_for_the_newest() {
    let mut site = Site::new().stocked();
    site.now = 5;
    let mut archive = undated(510);
    site.put(archive.by_ref().take(500));
    site.put(archive);
    site.now = 6;
    site.put([Article::new(id("scoop"))]);
    for method in [Method::Newest, Method::Blend] {
        let list = site.list("anyone", method);
        assert!(
            ids(&list).contains(&"scoop") && !ids(&list).iter().any(|id| id.starts_with("archive")),
            "{method}"
        );
    }
}

#[test]
fn an_undated_archive_in_small_parts_is_aged_from_its_first_but_a_scoop_among_them_is_not() {
    let mut site = Site::new().stocked();
    let mut archive = undated(210);
    for part in 0..11 {
        let first_seen = minute(5).plus_seconds(f64::from(part));
        site.put_dated(archive.by_ref().take(20).map(|article| DatedArticle::new(article, first_seen)));
        if part == 1 {
            site.put_dated([DatedArticle::new(Article::new(id("scoop")), first_seen.plus_seconds(0.5))]);
        }
    }
    site.now = 6;
    let list = site.list("anyone", Method::Newest);
    assert_eq!(ids(&list)[0], "scoop");
    assert!(!ids(&list).iter().any(|id| id.starts_with("archive")), "{:?}", ids(&list));
}

#[test]
fn a_site_with_no_dates_has_no_back_catalogue() {
    let mut site = Site::new();
    site.put(undated(500));
    assert_eq!(site.list("anyone", Method::Newest).items[0].date, Some(minute(0)));
}

#[test]
fn what_is_read_or_published_today_joins_a_corpus_that_is_full() {
    let mut site = Site::with(|settings| (settings.live.min_articles, settings.live.max_articles) = (0, 100));
    site.put([article("unread", "Ferry", -60), article("old", "Bridge", -90 * DAY)]);
    site.put(undated(500));
    site.put([article("late", "Tunnel", -30)]);
    site.apply(&[event("ann", "old", Kind::Read, -1)]);
    let all = site.all("anyone", Method::Newest);
    assert!(["unread", "late", "old"].iter().all(|name| ids(&all).contains(name)));
}

#[test]
fn an_article_from_after_the_present_does_not_fade_the_counts() {
    let mut site = Site::new().stocked();
    site.read("ann", "oil-1");
    let dated = DatedArticle::new(Article::new(id("stray")), minute(365 * DAY));
    let mut writer = site.writer();
    writer.set_present(minute(1));
    writer.put_articles(Analyzed::all(vec![dated])).unwrap();
    drop(writer);
    assert!((site.score("anyone", Method::Trending, "oil-1") - 1.0).abs() < 1e-4);
}

#[test]
fn an_uncounted_event_changes_only_its_readers_lists() {
    let mut site = Site::new().stocked();
    site.apply(&[Event { uncounted: true, ..event("ann", "oil-1", Kind::Read, 0) }]);
    assert_eq!(site.score("anyone", Method::Trending, "oil-1"), 0.0);
    assert!(ids(&site.list("ann", Method::Mtt))[0].starts_with("oil"));
}
