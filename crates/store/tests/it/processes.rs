//! What is promised to processes that share a store.

use std::thread;

use newsvane_store::SERVING;
use newsvane_testbed::eventually;

use crate::*;

on_every_database!(
    openers_that_start_together_make_one_store,
    a_follower_of_racing_writers_gets_each_event_once,
    what_a_writer_has_read_stays_true_until_it_commits,
    a_duty_has_one_holder_and_passes_on_when_that_ends,
    a_large_snapshot_is_replaced_whole,
    a_published_model_is_announced_to_followers,
    any_text_can_be_an_id_or_a_key,
    a_role_lasts_while_anybody_attends,
    only_postgres_admits_a_second_server,
    a_saved_model_is_listed_but_not_announced,
    a_snapshot_stays_whole_for_its_reader,
);

fn openers_that_start_together_make_one_store(store: Fixture) {
    let (location, _folder) = store.vacant_location();
    assert!(matches!(Store::open_existing(&location), Err(Error::Missing(_))));
    thread::scope(|scope| {
        for k in 0..6 {
            let location = &location;
            scope.spawn(move || {
                Store::open(location).unwrap().add_events(vec![read("r", "a", k)], ByEvents).unwrap()
            });
        }
    });
    assert_eq!(all_events(&Store::open(&location).unwrap()).len(), 6);
}

fn a_follower_of_racing_writers_gets_each_event_once(store: Fixture) {
    let (mut position, mut seen) = (Position::default(), Vec::new());
    thread::scope(|scope| {
        let writers = [1, 7, 40].map(|size| {
            let writer = store.second();
            // The writers' batches overlap, and name readers and articles that are new to all of them.
            let batch =
                move |round| (0..size).map(move |k| read(&format!("r{round}"), &format!("a{k}"), round));
            scope.spawn(move || {
                (0..30)
                    .map(|round| writer.add_events(batch(round).collect(), ByEvents).unwrap())
                    .sum::<usize>()
            })
        });
        eventually("the writers are done", || {
            let is_done = writers.iter().all(|writer| writer.is_finished());
            for update in followed(&store, &mut position) {
                let Update::Events(events) = update else { panic!("{update:?} was not written") };
                seen.extend(events);
            }
            is_done.then_some(())
        });
        assert_eq!(writers.map(|writer| writer.join().unwrap()).into_iter().sum::<usize>(), 1200);
    });
    seen.sort_by_key(|event| event.time);
    assert_eq!(seen, all_events(&store));
    assert_eq!((seen.len(), store.head()), (1200, Ok(position)));
}

fn what_a_writer_has_read_stays_true_until_it_commits(store: Fixture) {
    let count_one = |w: &mut Writer| {
        let count: u32 = w.choice("count", "")?.unwrap_or(0);
        w.set_choice("count", "", &(count + 1))
    };
    thread::scope(|scope| {
        for writer in [store.second(), store.second(), store.second()] {
            scope.spawn(move || (0..20).for_each(|_| writer.write(count_one).unwrap()));
        }
    });
    assert_eq!(store.read().unwrap().choice("count", ""), Ok(Some(60)));
}

fn a_duty_has_one_holder_and_passes_on_when_that_ends(store: Fixture) {
    let first = store.second();
    assert_eq!([first.leads("a"), store.leads("a"), first.leads("a")], [Ok(true), Ok(false), Ok(true)]);
    assert_eq!([store.leads("b"), first.leads("b")], [Ok(true), Ok(false)]);
    drop(first);
    eventually("the duty passes on", || store.leads("a").unwrap().then_some(()));
}

fn a_large_snapshot_is_replaced_whole(store: Fixture) {
    for bytes in [9 << 20, 5] {
        let state = (0..bytes).map(|k| (k % 251) as u8).collect();
        let saved = Snapshot { position: Position::default(), state };
        save_snapshot(&store, "s", saved.clone());
        assert!(snapshot(&store.second(), "s") == Ok(Some(saved)));
    }
}

fn a_published_model_is_announced_to_followers(store: Fixture) {
    assert_eq!(store.published("m"), Ok(None));
    store.second().publish("m", &[1, 2]).unwrap();
    assert_eq!(followed(&store, &mut Position::default()), [Update::Published("m".into())]);
    assert_eq!(store.published("m"), Ok(Some(vec![1, 2])));
}

fn any_text_can_be_an_id_or_a_key(store: Fixture) {
    let name =
        format!("\0'\\x马{}", String::from_iter((0..680).filter_map(|k| char::from_u32(0x4e00 + k * 29))));
    let event = Event { list: Some(id(&name)), placement: Some("\0".into()), ..read(&name, &name, 1) };
    store.add_events(vec![event.clone()], ByEvents).unwrap();
    store.commit(|w| w.set_choice("\0", &name, &name));
    let view = store.read().unwrap();
    assert_eq!(view.history(&id(&name)), Ok(vec![event]));
    assert_eq!(view.choice("\0", &name), Ok(Some(name)));
}

fn a_role_lasts_while_anybody_attends(store: Fixture) {
    let (first, second) = (store.attend("a").unwrap(), store.second().attend("a").unwrap());
    drop(second);
    assert_eq!([store.is_attended("a"), store.second().is_attended("a")], [Ok(true), Ok(true)]);
    assert_eq!(store.is_attended("b"), Ok(false));
    drop(first);
    eventually("the role ends", || (!store.is_attended("a").unwrap()).then_some(()));
}

fn only_postgres_admits_a_second_server(store: Fixture) {
    let serving = store.serve().unwrap();
    assert_eq!(store.second().is_attended(SERVING), Ok(true));
    let refusal = (!store.is_shared()).then(|| Error::Served(store.location.to_string()));
    assert_eq!(store.second().serve().err(), refusal);
    drop(serving);
    drop(eventually("another may serve", || store.second().serve().ok()));
}

fn a_saved_model_is_listed_but_not_announced(store: Fixture) {
    save_snapshot(&store, "s", Snapshot { position: Position::default(), state: vec![] });
    store.save_model("m.1", |out| out.write_all(&[1, 2])).unwrap();
    assert_eq!(store.published("m.1"), Ok(Some(vec![1, 2])));
    assert_eq!(followed(&store, &mut Position::default()), []);
    assert_eq!(store.snapshot_names().unwrap(), ["m.1", "s"]);
    store.delete_snapshot("m.1").unwrap();
    store.delete_snapshot("absent").unwrap();
    assert_eq!(store.snapshot_names().unwrap(), ["s"]);
}

fn a_snapshot_stays_whole_for_its_reader(store: Fixture) {
    save_snapshot(&store, "s", Snapshot { position: Position::default(), state: vec![7; 9 << 20] });
    let found = store.snapshot("s", |bytes, _| {
        store.second().delete_snapshot("s").unwrap();
        std::io::copy(bytes, &mut std::io::sink()).unwrap()
    });
    assert_eq!(found, Ok(Some((9 << 20, Position::default()))));
}
