//! Imports beside a server.

use newsvane_records::Timestamp;
use newsvane_service::{Clock, Error, Keys, Service, Settings};
use newsvane_store::{Location, Position, Presence, Store, Update};
use serde_json::{Value, json};

use crate::{Options, Site, Source};

/// The site's store, as a server in another process has it.
fn served(site: &Site) -> (Store, Presence) {
    let store = Store::open(&Location::Folder(site.folder.path().into())).expect("the store opens");
    let serving = store.serve().expect("there is no other server");
    (store, serving)
}

fn articles(count: usize) -> impl Iterator<Item = Value> {
    (0..count).map(|number| json!({"id": number, "published": "2020-01-01T00:00:00Z"}))
}

fn updates(store: &Store, mut position: Position) -> Vec<Update> {
    let mut updates = Vec::new();
    let take = |update| {
        updates.push(update);
        Ok::<_, Error>(())
    };
    store.read().expect("a view").follow(&mut position, take).expect("the log can be followed");
    updates
}

#[test]
fn bad_input_at_the_very_end_changes_nothing() {
    let site = Site::new();
    let (store, _serving) = served(&site);
    let before = store.head();
    let too_large = json!({"id": "last", "title": "x".repeat(Settings::default().limits.article_bytes + 1)});
    assert!(matches!(
        site.import("articles.jsonl", articles(2500).chain([too_large])),
        Err(Error::Invalid(_))
    ));
    assert_eq!(store.head(), before);
}

#[test]
fn a_small_import_is_followed_step_by_step() {
    let site = Site::new();
    let (store, _serving) = served(&site);
    let before = store.head().unwrap();
    assert_eq!(site.import("articles.jsonl", articles(250)).unwrap().new_articles, 250);
    let steps = updates(&store, before).into_iter().map(|update| match update {
        Update::Articles(articles) => (articles.len(), articles[0].first_seen),
        other => panic!("{other:?} is no step"),
    });
    let arrival: Timestamp = "2020-01-01T00:00:00Z".parse().unwrap();
    assert_eq!(Vec::from_iter(steps), [(100, arrival), (100, arrival), (50, arrival)]);
}

#[test]
fn a_huge_import_that_is_interrupted_is_completed_by_another_run_and_followed_by_a_replay() {
    let site = Site::new();
    let (store, _serving) = served(&site);
    let (file, before) = (site.folder.path().join("articles.jsonl"), store.head().unwrap());
    std::fs::write(&file, String::from_iter(articles(20_001).map(|article| format!("{article}\n")))).unwrap();
    let source = Source::open([file], &Options::default()).unwrap();
    let importer = Store::open(&Location::Folder(site.folder.path().into())).unwrap();
    let importer = Service::new(importer, Settings::default(), Clock::Wall).unwrap();
    let import =
        |progress: &dyn Fn()| importer.transfer.import(&site.admin, &source, Keys::Omitted, progress);

    let die_once_written = || assert!(store.read().unwrap().all_articles().next().is_none(), "interrupted");
    assert!(std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| import(&die_once_written))).is_err());
    assert_eq!(import(&|| ()).unwrap().new_articles, 20_001 - 100);
    assert_eq!(updates(&store, before), [Update::Everything]);
}

#[test]
fn one_dated_row_does_not_date_the_undated() {
    let site = Site::new();
    let undated = (1..5).map(|number| json!({"id": number}));
    let began = Timestamp::now();
    site.import("articles.jsonl", articles(1).chain(undated)).unwrap();
    let view = site.node.inspect(&site.admin).unwrap();
    assert_eq!(view.all_articles().filter(|found| found.as_ref().unwrap().date() >= began).count(), 4);
}

#[test]
fn an_earlier_event_does_not_overrule_an_exported_first_sighting() {
    let site = Site::new();
    let rows = [
        json!({"id": "a", "first_seen": 1_400_086_400}),
        json!({"reader": "slow clock", "article": "a", "time": 1_400_000_000}),
    ];
    let log = tempfile::tempdir().unwrap();
    for (name, row) in ["articles.jsonl", "events.jsonl"].into_iter().zip(rows) {
        std::fs::write(log.path().join(name), row.to_string()).unwrap();
    }
    site.import_from(log.path()).unwrap();
    let view = site.node.inspect(&site.admin).unwrap();
    assert_eq!(view.all_articles().next().unwrap().unwrap().date(), Timestamp::from_seconds(1_400_086_400));
}

#[test]
fn alike_anonymous_rows_all_count_but_only_in_the_first_import() {
    let site = Site::new();
    let import = || site.import("events.jsonl", vec![json!({"article": "a", "time": 1_400_000_000}); 50]);
    assert_eq!([import(), import()].map(|imported| imported.unwrap().new_events), [50, 0]);
}
