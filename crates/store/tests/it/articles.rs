use newsvane_records::{Article, DatedArticle};
use newsvane_store::ScanCursor;

use crate::*;

on_every_database!(
    the_last_copy_of_an_id_wins_and_keeps_the_first_arrival,
    an_article_is_first_seen_at_its_arrival_or_its_first_event,
    only_times_that_are_borne_out_date_an_article,
    wrong_clocks_do_not_bear_each_other_out,
    an_article_that_is_published_again_is_replayed_at_its_new_date,
    deleting_an_article_keeps_its_events,
    a_scan_passes_page_boundaries_among_equal_times,
    an_unchanged_article_is_no_change,
    articles_are_found_by_fingerprint,
    a_scan_goes_on_from_among_equal_times_to_later_ones,
);

fn stored(store: &Store, name: &str) -> Option<DatedArticle> {
    store.read().and_then(|view| view.articles(&[&id(name)])).expect("articles can be read").pop()
}

fn the_last_copy_of_an_id_wins_and_keeps_the_first_arrival(store: Fixture) {
    let titled = |title: &str| Article { title: Some(title.into()), ..article("https://x/马 航%2F\0") };
    assert_eq!(store.commit(|w| w.put_articles(&[(titled("one"), at(5)), (titled("two"), at(5))])), 1);
    assert_eq!(stored(&store, &titled("").id).unwrap().article, titled("two"));
    assert_eq!(store.commit(|w| w.put_articles(&[(titled("three"), at(9))])), 0);
    assert_eq!(stored(&store, &titled("").id), Some(DatedArticle::new(titled("three"), at(5))));
}

fn an_article_is_first_seen_at_its_arrival_or_its_first_event(store: Fixture) {
    store.add_events(vec![read("r", "before", 20), read("r", "before", 10)], ByEvents).unwrap();
    assert_eq!(stored(&store, "before"), None);
    store.commit(|w| w.put_articles(&["before", "late", "after"].map(|name| (article(name), at(50)))));
    store.add_events(vec![read("r", "late", 30), read("r", "after", 70)], ByEvents).unwrap();
    let seen = ["before", "late", "after"].map(|name| stored(&store, name).unwrap().first_seen);
    assert_eq!(seen, [at(10), at(30), at(50)]);
}

fn only_times_that_are_borne_out_date_an_article(store: Fixture) {
    const DAY: i64 = 86_400;
    let (today, last_week) = (9000 * DAY, 8993 * DAY);
    store.add_events(vec![read("r", "unset", 0)], ByEvents).unwrap();
    store.add_events(vec![read("r", "other", today)], ByEvents).unwrap();
    store.add_events(vec![read("r", "awaited", last_week)], ByEvents).unwrap();
    let names = ["unset", "awaited", "lone", "public", "outlier", "filled"];
    store.commit(|w| w.put_articles(&names.map(|name| (article(name), at(today)))));
    store.add_events((0..10).map(|k| read("r", "lone", last_week + k)).collect(), ByEvents).unwrap();
    store.add_events(vec![read("r", "public", today - 600)], ByArrival(at(today))).unwrap();
    let back_fill = ["r", "s", "t", "u"].map(|reader| read(reader, "filled", last_week));
    store.add_events([&back_fill[..], &[read("v", "outlier", 5000 * DAY)]].concat(), ByEvents).unwrap();
    let seen = names.map(|name| stored(&store, name).unwrap().first_seen);
    assert_eq!(seen, [today, today, today, today, today, last_week].map(at));
}

fn wrong_clocks_do_not_bear_each_other_out(store: Fixture) {
    const DAY: i64 = 86_400;
    let today = 9000 * DAY;
    store.commit(|w| w.put_articles(&[(article("scoop"), at(today))]));
    store.add_events(vec![read("r", "scoop", today)], ByEvents).unwrap();
    let three = |name, times: [i64; 3]| {
        Vec::from_iter(["r", "s", "t"].into_iter().zip(times).map(|(reader, time)| read(reader, name, time)))
    };
    let batches = [
        three("scoop", [400 * DAY, 5000 * DAY, 8635 * DAY]),
        three("scoop", [5, 6, 7]),
        (0..200).map(|k| read("r", "scoop", 8635 * DAY + k)).collect(),
        [three("other", [today - 7200; 3]), vec![read("u", "scoop", today - DAY)]].concat(),
    ];
    for (number, batch) in batches.into_iter().enumerate() {
        store.add_events(batch, ByEvents).unwrap();
        assert_eq!(stored(&store, "scoop").unwrap().first_seen, at(today), "batch {number}");
    }
}

fn an_article_that_is_published_again_is_replayed_at_its_new_date(store: Fixture) {
    for time in [at(1), at(9_000_000)] {
        store.commit(|w| w.put_articles(&[(Article { published: Some(time), ..article("a") }, time)]));
    }
    assert_eq!(store.read().unwrap().entries(at(8_000_000)).count(), 1);
}

fn deleting_an_article_keeps_its_events(store: Fixture) {
    store.commit(|w| w.put_articles(&[(article("a"), at(1))]));
    store.add_events(vec![read("r", "a", 2)], ByEvents).unwrap();
    assert_eq!(store.commit(|w| w.delete_articles(&[&id("a"), &id("unknown")])), 1);
    assert_eq!(store.read().unwrap().all_articles().count(), 0);
    assert_eq!(all_events(&store), [read("r", "a", 2)]);
}

fn a_scan_passes_page_boundaries_among_equal_times(store: Fixture) {
    let arrivals = Vec::from_iter((0..1200).map(|k| (Article::new(k.into()), at(1))));
    store.commit(|w| w.put_articles(&arrivals));
    let scanned: Vec<_> = store.read().unwrap().all_articles().map(|found| found.unwrap().article).collect();
    assert_eq!(scanned, Vec::from_iter(arrivals.into_iter().map(|(article, _)| article)));
}

fn an_unchanged_article_is_no_change(store: Fixture) {
    store.commit(|w| w.put_articles(&[(article("a"), at(5)), (article("b"), at(5))]));
    let mut position = store.head().unwrap();
    assert_eq!(store.commit(|w| w.put_articles(&[(article("a"), at(9))])), 0);
    assert_eq!(store.head(), Ok(position));
    store.commit(|w| w.put_articles(&[(article("a"), at(9)), (article("b"), at(2))]));
    let backdated = DatedArticle::new(article("b"), at(2));
    assert_eq!(followed(&store, &mut position), [Update::Articles(vec![backdated])]);
}

fn articles_are_found_by_fingerprint(store: Fixture) {
    store.commit(|w| w.put_articles(&[(article("a"), at(1)), (article("b"), at(1))]));
    store.add_events(vec![read("r", "only named", 2)], ByEvents).unwrap();
    let keys = ["b", "only named", "unknown", "a"].map(|name| id(name).fingerprint());
    let found = store.read().unwrap().articles_by_key(&keys).unwrap();
    assert_eq!(Vec::from_iter(found.into_iter().map(|dated| dated.article)), [article("b"), article("a")]);
}

fn a_scan_goes_on_from_among_equal_times_to_later_ones(store: Fixture) {
    let arrivals =
        [("a", 1), ("b", 1), ("c", 1), ("d", 2), ("e", 3)].map(|(name, time)| (article(name), at(time)));
    store.commit(|w| w.put_articles(&arrivals));
    let (mut scanned, mut next) = (Vec::new(), Some(ScanCursor::START));
    while let Some(cursor) = next {
        let keys;
        (keys, next) = store.read().unwrap().scan_articles(cursor, 2).unwrap();
        scanned.extend(keys);
    }
    assert_eq!(scanned, arrivals.map(|(article, _)| article.id.fingerprint()));
}
