//! What a node keeps through a change of settings or of build, and through the loss of its snapshots.

use std::fs;
use std::path::Path;

use newsvane_records::{Curation, Id, Kind, Timestamp};
use newsvane_service::{Admin, Clock, ListRequest, NewEvent, Service, Settings};
use newsvane_store::{Error, Location, Store};
use serde_json::json;
use tempfile::TempDir;

use crate::{Site, id};

const DAY: f64 = 86_400.0;

fn open(folder: &Path) -> Store {
    Store::open(&Location::Folder(folder.into())).expect("the store opens")
}

fn unloaded(folder: &Path, change: impl FnOnce(&mut Settings)) -> Service {
    let mut settings = Settings::default();
    (settings.engine.ranker.min_examples, settings.engine.lda.iterations) = (40, 1);
    settings.engine.live.min_articles = 0;
    change(&mut settings);
    Service::new(open(folder), settings, Clock::Wall).expect("the service starts")
}

/// For 100 days, four articles and one read a day. The readers always take the oldest, which the formula puts last.
fn quiet_site() -> TempDir {
    let (folder, admin) = (TempDir::new().expect("a temporary folder"), Admin::operator());
    let service = unloaded(folder.path(), |_| {});
    for day in 0..100 {
        let time = Timestamp::now().plus_seconds(f64::from(day - 100) * DAY);
        let articles = (0..4).map(|n| json!({"id": format!("{day}-{n}"), "published": time.plus_seconds(f64::from(n - 9) * 3600.0)}));
        service
            .articles
            .put(&admin, serde_json::from_value(articles.collect()).expect("articles"))
            .expect("they are stored");
        let read = NewEvent {
            time: Some(time),
            ..NewEvent::new(Some(id("ann")), id(&format!("{day}-0")), Kind::Read)
        };
        service.events.add(admin.caller(), vec![read]).expect("it is stored");
    }
    folder
}

#[test]
fn a_quiet_sites_ranker_is_trained_by_a_replay_and_outlasts_any_settings() {
    let (folder, admin) = (quiet_site(), Admin::operator());
    let reads_ranker = |change: fn(&mut Settings)| {
        let service = unloaded(folder.path(), change);
        service.load(&|_, _| ()).unwrap();
        service.node.save_first_snapshots(&admin).unwrap();
        service.insight.rankers(&admin).unwrap().reads
    };
    let first = reads_ranker(|_| {});
    assert!(first.adopted > 0 && first.examples > 90, "{first:?}");
    // Under these settings no replay could train it.
    let other_window = |settings: &mut Settings| {
        (settings.engine.live.days, settings.engine.blend.examples_per_hour) = (9.0, 0.0)
    };
    assert_eq!(reads_ranker(other_window), first);

    for file in fs::read_dir(folder.path()).unwrap().map(|file| file.unwrap().path()) {
        if file.extension().is_some_and(|extension| extension == "snapshot") {
            fs::remove_file(file).unwrap();
        }
    }
    assert_eq!(reads_ranker(|_| {}), first);
}

#[test]
fn a_replay_learns_from_as_many_events_as_came_live() {
    let site = Site::new();
    for minute in 1..80 {
        let time = Timestamp::from_seconds(60 * minute);
        site.put(json!([{"id": minute, "published": time}])).unwrap();
        let read = NewEvent::new(Some(Id::from(minute as u64)), Id::from(minute as u64), Kind::Read);
        site.events
            .add(site.admin.caller(), vec![NewEvent { time: Some(time.plus_seconds(1.0)), ..read }])
            .unwrap();
    }
    let examples = |site: &Site| site.insight.rankers(&site.admin).unwrap().reads.examples;
    assert_eq!(examples(&site), 78);
    assert_eq!(examples(&site.restarted()), 78);
}

/// As another node would: hides an article, makes so many more changes that it could be trimmed, and saves a snapshot.
fn hide_and_move_on(folder: &Path, article: &str) {
    let (other, hidden) = (unloaded(folder, |_| {}), Curation { hidden: true, ..Curation::default() });
    other.articles.curate(&Admin::operator(), &id(article), hidden).expect("it is hidden");
    let store = open(folder);
    store
        .write(|writer| (0..10_001).try_for_each(|k| writer.set_choice("count", "", &k)))
        .expect("they are stored");
    let saved: Result<(), Error> =
        store.head().and_then(|head| store.save_snapshot("other", head, |_| Ok(())));
    saved.expect("it is saved");
}

#[test]
fn no_node_is_ready_with_a_hole_in_its_log() {
    let (folder, admin) = (quiet_site(), Admin::operator());
    let service = unloaded(folder.path(), |_| {});
    let list = || {
        service.lists.list(admin.caller(), ListRequest { count: Some(500), ..Default::default() }).unwrap()
    };
    let lists = |article: &str| list().items.iter().any(|item| *item.id == *article);

    let passes = std::cell::Cell::new(0);
    let meanwhile = |done, _| {
        if done == 1 && passes.replace(passes.get() + 1) == 0 {
            hide_and_move_on(folder.path(), "99-1");
        }
    };
    service.load(&meanwhile).unwrap();
    assert!(service.node.require_whole().is_ok() && !lists("99-1") && lists("99-2"));
    assert_eq!(passes.get(), 1);

    // A node that is not replaying can still fall behind the trimming. It says so until it has replayed.
    hide_and_move_on(folder.path(), "99-2");
    service.events.add(admin.caller(), vec![NewEvent::new(None, id("99-3"), Kind::Read)]).unwrap();
    assert!(service.node.require_whole().is_err() && list().degraded);
    service.load(&|_, _| ()).unwrap();
    assert!(service.node.require_whole().is_ok() && !list().degraded && !lists("99-2"));
}
