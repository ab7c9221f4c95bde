use crate::*;

on_every_database!(
    events_are_one_only_if_all_five_parts_match,
    an_id_tells_a_retry_at_any_time_and_tells_anonymous_events_apart,
    events_come_back_by_time_and_then_by_arrival,
    concurrent_batches_each_learn_their_own_count,
    a_failed_transaction_leaves_nothing,
    a_bulk_load_keeps_the_first_of_each_event_or_nothing,
    old_events_go_with_the_readers_who_have_nothing_else,
    histories_stop_at_a_mark,
    the_latest_events_have_a_start,
);

fn events_are_one_only_if_all_five_parts_match(store: Fixture) {
    let base = read("r", "a", 1);
    let distinct = vec![
        base.clone(),
        Event { reader: None, ..base.clone() },
        Event { kind: Kind::Shown, ..base.clone() },
        Event { list: Some(id("l")), placement: Some("首页".into()), seconds: Some(1.5), ..base.clone() },
        read("s", "a", 1),
        read("r", "b", 1),
        read("r", "a", 2),
    ];
    assert_eq!(store.add_events([&distinct[..], &distinct].concat(), ByEvents), Ok(7));
    assert_eq!(store.add_events(vec![Event { seconds: Some(9.0), ..base }], ByEvents), Ok(0));
    assert_eq!(all_events(&store.second()), distinct);
}

fn an_id_tells_a_retry_at_any_time_and_tells_anonymous_events_apart(store: Fixture) {
    let named = |name, event| Event { id: Some(id(name)), ..event };
    let anonymous = Event { reader: None, position: 3.try_into().ok(), ..read("r", "a", 1) };
    let distinct = vec![
        named("1", Event { uncounted: true, ..read("r", "a", 1) }),
        named("1", read("r", "b", 1)),
        named("1", read("s", "a", 1)),
        named("1", anonymous.clone()),
        named("2", anonymous),
    ];
    assert_eq!(store.add_events(distinct.clone(), ByEvents), Ok(5));
    let retries = distinct.iter().map(|event| Event { time: at(9), ..event.clone() });
    assert_eq!(store.add_events(retries.collect(), ByEvents), Ok(0));
    assert_eq!(all_events(&store), distinct);

    store.add_events(vec![named("1", read("visitor", "a", 5))], ByEvents).unwrap();
    assert_eq!(store.commit(|writer| writer.merge_readers(&id("visitor"), &id("r"))), 0);
}

fn events_come_back_by_time_and_then_by_arrival(store: Fixture) {
    let mut events = Vec::from_iter((0..9001).rev().map(|k| read("r", &format!("a{k}"), k % 2)));
    store.add_events(events.clone(), ByEvents).unwrap();
    events.sort_by_key(|event| event.time);
    assert_eq!(all_events(&store), events);
    assert_eq!(store.read().unwrap().history(&id("r")).unwrap(), events);
    let last = |kind| store.read().unwrap().last_events(&id("r"), kind, 3).unwrap();
    assert_eq!(last(Kind::Read), Vec::from_iter(events.into_iter().rev().take(3)));
    assert_eq!(last(Kind::Like), []);
    assert_eq!(store.read().unwrap().latest_event(), Ok(Some(at(1))));
}

fn concurrent_batches_each_learn_their_own_count(store: Fixture) {
    std::thread::scope(|scope| {
        for size in 1..=8 {
            let store = &store;
            scope.spawn(move || {
                for round in 0..10 {
                    let batch = (0..size).map(|k| read(&format!("r{size}"), &format!("a{k}"), round));
                    assert_eq!(store.add_events(batch.collect(), ByEvents), Ok(size));
                }
            });
        }
    });
    assert_eq!(all_events(&store).len(), 360);
}

fn a_failed_transaction_leaves_nothing(store: Fixture) {
    let outcome: Result<()> = store.write(|writer| {
        writer.add_events(&[read("r", "a", 1)], ByEvents)?;
        Err(Error::Full)
    });
    assert_eq!(outcome, Err(Error::Full));
    assert_eq!(all_events(&store), []);
    assert_eq!(followed(&store, &mut Position::default()), []);
}

fn a_bulk_load_keeps_the_first_of_each_event_or_nothing(store: Fixture) {
    let events = Vec::from_iter((0..21_000).map(|k| read(&format!("r{}", k % 70), "a", k)));
    let repeats = [0, 20_999].map(|k| Event { seconds: Some(9.0), ..events[k].clone() });
    store.add_events(events[..1].to_vec(), ByEvents).unwrap();
    let load = |ending: Result<()>| {
        store.write(|writer| {
            writer.in_bulk(|bulk| {
                events
                    .chunks(20_500)
                    .chain([&repeats[..]])
                    .try_for_each(|batch| bulk.load_events(batch, |_| false))?;
                ending
            })
        })
    };
    assert_eq!(load(Err(Error::Full)), Err(Error::Full));
    assert_eq!((store.add_events(repeats[..1].to_vec(), ByEvents), all_events(&store).len()), (Ok(0), 1));
    assert_eq!(load(Ok(())), Ok(((), 20_999)));
    assert_eq!(store.add_events(repeats.to_vec(), ByEvents), Ok(0));
    assert_eq!(all_events(&store), events);
}

fn old_events_go_with_the_readers_who_have_nothing_else(store: Fixture) {
    store
        .add_events(vec![read("gone", "a", 1), read("stays", "a", 2), read("stays", "b", 9)], ByEvents)
        .unwrap();
    assert_eq!(store.commit(|w| w.delete_events_before(at(9), 100)), 2);
    assert_eq!(all_events(&store), [read("stays", "b", 9)]);
    assert_eq!(store.read().unwrap().knows_reader(&id("gone")), Ok(false));
}

fn histories_stop_at_a_mark(store: Fixture) {
    let listed = Event { list: Some(id("list")), ..read("r", "a", 1) };
    let [a, b, c] = [listed, read("r", "b", 5), read("r", "c", 5)];
    store.add_events(vec![read("s", "c", 1), b.clone(), c.clone(), a.clone()], ByEvents).unwrap();
    let (mut position, mark) = (store.head().unwrap(), store.read().unwrap().event_mark().unwrap());
    let late = read("r", "late", 2);
    store.add_events(vec![late.clone()], ByEvents).unwrap();
    let [Update::Events(_), Update::EventsThrough(next)] = followed_with_marks(&store, &mut position)[..]
    else {
        panic!("no mark follows the events")
    };

    let view = store.read().unwrap();
    let all = view.histories(&[&id("s"), &id("unknown"), &id("r")], mark, usize::MAX);
    let [a, b, c, late, other] =
        [a, b, c, late, read("s", "c", 1)].each_ref().map(newsvane_records::Action::from);
    assert_eq!(all, Ok(vec![vec![other], vec![], vec![a, b, c]]));
    assert_eq!(view.histories(&[&id("r")], mark, 1), Ok(vec![vec![c]]));
    assert_eq!(view.histories(&[&id("r")], next, 3), Ok(vec![vec![late, b, c]]));
}

fn the_latest_events_have_a_start(store: Fixture) {
    store.add_events([3, 1, 2].map(|time| read("r", "a", time)).into(), ByEvents).unwrap();
    let view = store.read().unwrap();
    let starts = [0, 1, 3, usize::MAX].map(|count| view.start_of_latest_events(count).unwrap());
    assert_eq!(starts, [at(3), at(2), Timestamp::MIN, Timestamp::MIN]);
}
