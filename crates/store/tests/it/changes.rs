use newsvane_records::DatedArticle;
use newsvane_store::REPLAYING;

use crate::*;

on_every_database!(
    another_process_follows_each_change_once,
    events_after_an_erasure_are_not_taken_for_the_erased_ones,
    a_view_does_not_see_later_writes,
    an_article_enters_when_it_is_published_or_first_named,
    a_follower_behind_the_trimmed_log_is_told_to_replay,
    the_log_is_not_trimmed_while_somebody_replays,
);

fn dated(article: Article, seconds: i64) -> Update {
    Update::Articles(vec![DatedArticle::new(article, at(seconds))])
}

fn another_process_follows_each_change_once(store: Fixture) {
    let mut position = Position::default();
    let other = store.second();
    store.commit(|w| w.put_articles(&[(article("a"), at(1))]));
    store.add_events(vec![read("r", "a", 3), read("r", "a", 2)], ByEvents).unwrap();
    let events = Update::Events(vec![read("r", "a", 2), read("r", "a", 3)]);
    assert_eq!(followed(&other, &mut position), [dated(article("a"), 1), events]);

    store.add_events(vec![read("r", "a", 3)], ByEvents).unwrap();
    store.commit(|w| w.delete_articles(&[&id("a")]));
    store.commit(|w| w.set_choice("pin", "a", &1));
    let choice = Update::Choice { kind: "pin".into(), key: "a".into() };
    assert_eq!(followed(&other, &mut position), [Update::ArticleDeleted(id("a")), choice]);
    assert_eq!(followed(&other, &mut position), []);
    assert_eq!(Ok(position), store.read().unwrap().position());
}

fn events_after_an_erasure_are_not_taken_for_the_erased_ones(store: Fixture) {
    store.add_events(vec![read("gone", "a", 1)], ByEvents).unwrap();
    store.erase(&["gone"]).unwrap();
    store.add_events(vec![read("r", "a", 2)], ByEvents).unwrap();
    let erasure = Update::Erased(Tombstone::of(&id("gone")));
    let expected = [Update::Events(vec![]), erasure, Update::Events(vec![read("r", "a", 2)])];
    assert_eq!(followed(&store, &mut Position::default()), expected);
}

fn a_view_does_not_see_later_writes(store: Fixture) {
    let view = store.read().unwrap();
    store.add_events(vec![read("r", "a", 1)], ByEvents).unwrap();
    assert_eq!(view.latest_event(), Ok(None));
}

fn an_article_enters_when_it_is_published_or_first_named(store: Fixture) {
    let old = Article { published: Some(at(1000)), ..article("old") };
    let arrivals = [old, article("read"), article("unread")].map(|article| (article, at(90_000)));
    store.commit(|w| w.put_articles(&arrivals));
    store.add_events(vec![read("r", "read", 20_000), read("r", "old", 10_000)], ByEvents).unwrap();
    let view = store.read().unwrap();
    let entries = view.entries(Timestamp::MIN).map(Result::unwrap);
    let found =
        Vec::from_iter(entries.map(|(entry, dated)| (dated.article.id.to_string(), entry, dated.first_seen)));
    let expected = [("old", 1000, 10_000), ("read", 20_000, 20_000), ("unread", 90_000, 90_000)];
    assert_eq!(found, expected.map(|(id, entry, first_seen)| (id.into(), at(entry), at(first_seen))));
}

fn a_follower_behind_the_trimmed_log_is_told_to_replay(store: Fixture) {
    let early = Snapshot { position: Position::default(), state: vec![1, 2, 3] };
    save_snapshot(&store, "early", early.clone());
    assert_eq!(snapshot(&store.second(), "early"), Ok(Some(early)));

    store.commit(|w| (0..10_001).try_for_each(|k| w.set_choice("count", "", &k)));
    let position = store.read().unwrap().position().unwrap();
    save_snapshot(&store, "late", Snapshot { position, state: vec![] });
    assert_eq!(snapshot(&store, "early"), Ok(None));
    let stop = |update| Err(Error::Failed(format!("{update:?}")));
    let first = store.read().unwrap().follow(&mut Position::default(), stop);
    assert_eq!(first, Err(Error::Failed("Everything".into())));
    assert_eq!(
        [Position::default(), position].map(|at| store.read().unwrap().has_trimmed(at)),
        [Ok(true), Ok(false)]
    );
}

fn the_log_is_not_trimmed_while_somebody_replays(store: Fixture) {
    let count = |times| store.commit(|w| (0..times).try_for_each(|k| w.set_choice("count", "", &k)));
    count(2500);
    let began = Snapshot { position: store.head().unwrap(), state: vec![] };
    save_snapshot(&store, "began", began.clone());
    let replaying = store.second().attend(REPLAYING).unwrap();
    count(10_001);
    let late = Snapshot { position: store.head().unwrap(), state: vec![] };
    save_snapshot(&store, "late", late.clone());
    assert_eq!(snapshot(&store, "began"), Ok(Some(began)));
    drop(replaying);
    newsvane_testbed::eventually("the role ends", || (!store.is_attended(REPLAYING).unwrap()).then_some(()));
    save_snapshot(&store, "late", late);
    assert_eq!(snapshot(&store, "began"), Ok(None));
}
