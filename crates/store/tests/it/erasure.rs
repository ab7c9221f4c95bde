use crate::*;

on_every_database!(
    a_pass_from_before_an_erasure_writes_nothing,
    an_articles_id_stays_only_while_somebody_else_names_it,
    the_change_log_no_longer_names_an_erased_reader,
);

fn a_pass_from_before_an_erasure_writes_nothing(store: Fixture) {
    let pass = || Some(store.read().unwrap().pass(Tombstone::of(&id("ann"))).unwrap());
    let send = |pass, time| store.add_events_with(pass, vec![read("ann", "a", time)], ByEvents);
    let old = pass();
    assert_eq!(send(old, 1), Ok(1));
    store.erase(&["ann"]).unwrap();
    assert_eq!([send(old, 2), send(pass(), 3)], [Err(Error::Erased), Ok(1)]);
    assert_eq!(all_events(&store), [read("ann", "a", 3)]);
}

fn an_articles_id_stays_only_while_somebody_else_names_it(store: Fixture) {
    let names = ["stored", "shared", "hers"];
    store.commit(|w| w.put_articles(&names.map(|name| (article(name), at(1)))));
    store.commit(|w| w.delete_articles(&[&id("shared"), &id("hers")]));
    let events = names.map(|name| read("ann", name, 2)).into_iter().chain([read("bo", "shared", 2)]);
    store.add_events(events.collect(), ByEvents).unwrap();
    store.erase(&["ann"]).unwrap();
    assert_eq!(all_events(&store), [read("bo", "shared", 2)]);
    // A follower that has yet to hear of the deletion can no longer be told which it was.
    assert!(followed(&store, &mut Position::default()).contains(&Update::Everything));

    store.commit(|w| w.put_articles(&names.map(|name| (article(name), at(9)))));
    let stored = store.read().unwrap().articles(&names.map(id).each_ref()).unwrap();
    assert_eq!(Vec::from_iter(stored.iter().map(|dated| dated.first_seen)), [1, 1, 9].map(at));
}

fn the_change_log_no_longer_names_an_erased_reader(store: Fixture) {
    for reader in ["ann", "bo"] {
        store.commit(|w| w.set_reader_choice(&id(reader), "kind", Some(&1)));
    }
    store.commit(|w| w.subscribe(Some(&id("ann")), "https://post.example/", None, None));
    store.erase(&["ann"]).unwrap();
    let expected = [Update::ReaderChoice(id("bo").fingerprint()), Update::Erased(Tombstone::of(&id("ann")))];
    assert_eq!(followed(&store, &mut Position::default()), expected);
}
