use std::fs;

use newsvane_records::{Event, Kind, Timestamp};
use newsvane_search::{Error, SearchIndex};
use serde_json::json;

use crate::{Site, arrivals, id};

fn ferry() -> Site {
    let site = Site::with(json!([{"id": "a", "title": "Ferry"}]));
    site.tend();
    site
}

fn add_read(site: &Site) {
    let read = Event::new(None, id("a"), Kind::Read, Timestamp::now());
    site.store.add_events(vec![read], newsvane_store::Dating::ByEvents).expect("the event is stored");
}

#[test]
fn a_search_sees_every_write_before_it() {
    let site = ferry();
    site.put(json!([{"id": "a", "title": "Rocket"}, {"id": "b", "title": "Ferry"}]));
    assert_eq!([site.find("ferry"), site.find("rocket")], ["b", "a"]);
    site.delete("b");
    site.put(json!([{"id": "a"}]));
    assert_eq!([site.find("ferry"), site.find("rocket")], ["", ""]);
}

#[test]
fn a_first_build_is_left_to_the_background_and_goes_on_after_a_restart() {
    let mut site = Site::large();
    assert!(matches!(site.try_keys("ferry"), Err(Error::NotReady)));
    let begun = site.files();
    site.restart();
    assert!(matches!(site.try_keys("ferry"), Err(Error::NotReady)));
    assert_eq!(site.files(), begun);

    site.put(json!([{"id": 0, "title": "Rocket"}, {"id": "early", "title": "Rocket", "published": 1}]));
    site.tend();
    assert_eq!(site.try_keys("ferry").unwrap().len(), 1199);
    assert_eq!(site.find("rocket"), "0 early");
}

#[test]
fn a_restart_answers_at_once_with_what_was_written_meanwhile() {
    let mut site = Site::large();
    site.tend();
    site.put(json!([{"id": "uncommitted", "title": "Rocket"}]));
    site.tend();
    site.restart();
    site.delete("7");
    assert_eq!(["rocket", "ferry 7", "ferry 8"].map(|text| site.find(text)), ["uncommitted", "", "8"]);
}

#[test]
fn events_change_no_file_until_the_position_is_saved_at_the_end() {
    let site = ferry();
    let before = site.files();
    add_read(&site);
    site.tend();
    assert_eq!(site.find("ferry"), "a");
    assert_eq!(site.files(), before);
    site.index.close().unwrap();
    assert_ne!(site.files(), before);
}

#[test]
fn articles_with_no_text_make_no_segment() {
    let site = Site::with((0..1200).map(|number| json!({"id": number})).collect());
    site.tend();
    assert_eq!(site.find("ferry"), "");
    assert!(site.files().keys().all(|name| name.ends_with(".json") || name.ends_with(".lock")));
}

#[test]
fn small_commits_are_merged() {
    let site = ferry();
    for number in 0..20 {
        site.put(json!([{"id": number, "title": "Ferry"}]));
        assert_eq!(site.try_keys("ferry").unwrap().len(), number + 2);
    }
    site.tend();
    assert_eq!(site.files().keys().filter(|name| name.ends_with(".term")).count(), 1);
    assert_eq!(site.try_keys("ferry").unwrap().len(), 21);
}

#[test]
fn changes_that_the_log_does_not_list_are_found_by_a_scan_while_the_old_index_answers() {
    let site = Site::large();
    site.tend();
    site.write(|writer| {
        writer.put_articles(&arrivals(json!([{"id": "new", "title": "Rocket"}])))?;
        writer.delete_articles(&[&id("7")])?;
        writer.call_for_replay();
        Ok(())
    });
    assert_eq!(site.find("ferry 8"), "8");
    site.tend();
    assert_eq!(["rocket", "ferry 7", "ferry 8"].map(|text| site.find(text)), ["new", "", "8"]);
    assert_eq!(site.try_keys("ferry").unwrap().len(), 1199);
}

#[test]
fn an_index_with_any_file_damaged_is_built_again() {
    type Damage = fn(Vec<u8>) -> Option<Vec<u8>>;
    let damages: [Damage; 4] = [
        |_| None,
        |_| Some(Vec::new()),
        |bytes| Some(bytes[..5].to_vec()),
        |mut bytes| {
            bytes[0] ^= 0xff;
            Some(bytes)
        },
    ];
    for ending in ["-meta.json", "managed.json", ".term", ".idx", ".pos", ".fast", ".fieldnorm", ".store"] {
        for damage in damages {
            let mut site = ferry();
            site.restart();
            let (name, bytes) = site.files().into_iter().find(|(name, _)| name.ends_with(ending)).unwrap();
            let path = site.folder().join(name);
            match damage(bytes) {
                Some(damaged) => fs::write(path, damaged).unwrap(),
                None => fs::remove_file(path).unwrap(),
            }
            site.tend();
            assert_eq!(site.find("ferry"), "a", "{ending}");
        }
    }
}

#[test]
fn another_stores_index_is_not_taken_up() {
    let (ours, theirs) = (Site::with(json!([{"id": "b", "title": "Rocket"}])), ferry());
    for (name, bytes) in theirs.files() {
        fs::write(ours.folder().join(name), bytes).unwrap();
    }
    assert_eq!([ours.find("ferry"), ours.find("rocket")], ["", "b"]);
}

#[test]
fn a_folder_that_cannot_be_made_fails_searches_and_no_erasure() {
    let mut site = ferry();
    site.index = SearchIndex::new(site.folder().join("search-0.lock/inside"));
    assert!(matches!(site.try_keys("ferry"), Err(Error::Folder { .. })));
    site.index.scrub(&site.store).unwrap();
}

#[cfg(unix)]
#[test]
fn only_the_owner_can_read_the_index() {
    use std::os::unix::fs::PermissionsExt;

    let mut site = ferry();
    let folder = site.folder().join("cache/store");
    site.index = SearchIndex::new(folder.clone());
    site.tend();
    let mode = |name: &str| fs::metadata(folder.join(name)).unwrap().permissions().mode() & 0o777;
    assert_eq!([mode(""), mode("search-0-meta.json")], [0o700, 0o600]);
}
