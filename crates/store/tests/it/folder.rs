//! What is promised about the files of a store in a folder.

use std::fs;

use crate::*;

#[test]
fn erased_ids_and_rows_are_in_no_file() {
    let store = Fixture::sqlite();
    // Enough readers, of mixed lengths, for every tree to split and merge pages many times.
    let name = |k: u64| {
        format!(
            "{}-{k}-{}",
            if k.is_multiple_of(40) { "erased" } else { "kept" },
            "x".repeat(k as usize % 300)
        )
    };
    for round in 0..8 {
        let readers = (0..500).map(|k| name((round * 500 + k) * 7919 % 4000));
        store
            .add_events(
                readers
                    .map(|reader| Event { list: Some(id(&reader)), ..read(&reader, &reader, 1) })
                    .collect(),
                ByEvents,
            )
            .unwrap();
    }
    store.commit(|w| w.set_reader_choice(&id(&name(40)), "kind", Some(&1)));
    let files_hold = |text: &str| {
        let mut files = fs::read_dir(store.folder()).unwrap().map(|file| file.unwrap().path());
        files.any(|file| String::from_utf8_lossy(&fs::read(file).unwrap()).contains(text))
    };
    assert!(files_hold("erased-"));
    // Choices that grow make SQLite move rows between pages.
    for copies in 1..4 {
        let mut readers = (0..4000).map(|k| name(k * 7919 % 4000));
        store.commit(|w| {
            readers.try_for_each(|name| w.set_reader_choice(&id(&name), "kind", Some(&name.repeat(copies))))
        });
    }
    let erased = Vec::from_iter((0..4000).step_by(40).map(name));
    store.erase(&Vec::from_iter(erased.iter().map(String::as_str))).unwrap();
    assert!(!files_hold("erased-"));
    assert!(files_hold("kept-"));
}

#[test]
fn erasure_waits_for_an_open_view_and_lets_writes_through_meanwhile() {
    let store = Fixture::sqlite();
    store.add_events(vec![read("gone", "a", 1)], ByEvents).unwrap();
    let view = store.read().unwrap();
    std::thread::scope(|scope| {
        let erasing = scope.spawn(|| store.erase(&["gone"]));
        while store.read().unwrap().knows_reader(&id("gone")).unwrap() {
            std::thread::yield_now();
        }
        assert_eq!(store.add_events(vec![read("other", "a", 1)], ByEvents), Ok(1));
        assert!(!erasing.is_finished());
        drop(view);
        assert_eq!(erasing.join().unwrap(), Ok(()));
    });
}

#[test]
fn a_damaged_snapshot_is_reported() {
    let store = Fixture::sqlite();
    save_snapshot(&store, "s", Snapshot { position: Position::default(), state: vec![7; 100] });
    let file = store.folder().join("s.snapshot");
    let whole = fs::read(&file).unwrap();
    for damaged in [&[][..], &whole[..60], &[&[8], &whole[1..]].concat()] {
        fs::write(&file, damaged).unwrap();
        assert!(matches!(snapshot(&store, "s"), Err(Error::Damaged(_))));
    }
}

#[test]
fn a_backup_is_a_store_that_takes_none_of_the_originals_snapshots() {
    let (store, elsewhere) = (Fixture::sqlite(), TempDir::new().unwrap());
    store.add_events(vec![read("r", "a", 1)], ByEvents).unwrap();
    save_snapshot(&store, "s", Snapshot { position: Position::default(), state: vec![] });
    store.back_up(elsewhere.path()).unwrap();
    assert!(matches!(store.back_up(elsewhere.path()), Err(Error::Occupied(_))));
    fs::copy(store.folder().join("s.snapshot"), elsewhere.path().join("s.snapshot")).unwrap();
    let copy = Store::open_existing(&Location::Folder(elsewhere.path().into())).unwrap();
    assert_eq!(all_events(&copy), [read("r", "a", 1)]);
    assert_eq!(snapshot(&copy, "s"), Ok(None));
}

#[test]
fn a_checkpoint_moves_writes_into_the_main_file() {
    let store = Fixture::sqlite();
    let main_file =
        || String::from_utf8_lossy(&fs::read(store.folder().join("newsvane.db")).unwrap()).into_owned();
    store.add_events(vec![read("just written", "a", 1)], ByEvents).unwrap();
    assert!(!main_file().contains("just written"));
    store.checkpoint().unwrap();
    assert!(main_file().contains("just written"));
}
