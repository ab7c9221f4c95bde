use crate::*;

on_every_database!(
    merging_moves_events_and_the_choices_that_the_account_lacks,
    erasure_takes_one_readers_events_and_choices,
    retracting_takes_one_kind_about_one_article,
);

fn merging_moves_events_and_the_choices_that_the_account_lacks(store: Fixture) {
    let (visitor, account) = (id("visitor"), id("account"));
    store
        .add_events(vec![read("visitor", "a", 1), read("visitor", "b", 2), read("account", "b", 2)], ByEvents)
        .unwrap();
    store.commit(|w| {
        w.set_reader_choice(&visitor, "both", Some(&"visitor's"))?;
        w.set_reader_choice(&visitor, "one", Some(&"visitor's"))?;
        w.set_reader_choice(&account, "both", Some(&"account's"))
    });
    assert_eq!(store.commit(|w| w.merge_readers(&account, &account)), 0);
    assert_eq!(store.commit(|w| w.merge_readers(&visitor, &account)), 1);
    let view = store.read().unwrap();
    assert_eq!(all_events(&store), [read("account", "a", 1), read("account", "b", 2)]);
    assert_eq!(view.reader_choice(&account, "both"), Ok(Some("account's".to_string())));
    assert_eq!(view.reader_choice(&account, "one"), Ok(Some("visitor's".to_string())));
    assert_eq!(view.knows_reader(&visitor), Ok(false));
}

fn erasure_takes_one_readers_events_and_choices(store: Fixture) {
    store.add_events(vec![read("gone", "a", 1), read("stays", "a", 1)], ByEvents).unwrap();
    store.commit(|w| w.set_reader_choice(&id("gone"), "kind", Some(&1)));
    store.erase(&["gone", "never known"]).unwrap();
    assert_eq!(all_events(&store), [read("stays", "a", 1)]);
    assert_eq!(store.read().unwrap().all_reader_choices(), Ok(vec![]));
}

fn retracting_takes_one_kind_about_one_article(store: Fixture) {
    let dismissal = |article| Event { kind: Kind::Dismiss, ..read("r", article, 1) };
    store.add_events(vec![read("r", "a", 1), dismissal("a"), dismissal("b")], ByEvents).unwrap();
    assert_eq!(store.commit(|w| w.retract_events(&id("r"), &id("a"), Kind::Dismiss)), 1);
    assert_eq!(all_events(&store), [read("r", "a", 1), dismissal("b")]);
}
