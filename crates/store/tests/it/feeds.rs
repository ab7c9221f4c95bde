use newsvane_records::{FeedId, Followed};
use newsvane_store::{Seen, Which};

use crate::*;

on_every_database!(
    a_subscription_is_named_counted_and_announced,
    subscriptions_are_merged_and_erased_with_their_reader,
    only_followed_feeds_fall_due,
    a_change_of_carriers_is_a_change_of_the_article,
    entries_are_found_by_their_keys,
    a_purge_takes_only_the_feeds_own_articles_and_never_its_number,
);

const A: &str = "https://a.example/rss?token=hush";
const B: &str = "https://b.example/rss";

fn follow(store: &Fixture, reader: Option<&str>, address: &str) -> FeedId {
    store.commit(|w| w.subscribe(reader.map(id).as_ref(), address, None, None));
    store.read().unwrap().feeds(Which::At(address)).unwrap()[0].id
}

fn carry(store: &Fixture, name: &str, feeds: &[FeedId]) {
    store.commit(|w| {
        w.put_articles(&[(article(name), at(1))])?;
        w.set_carriers(&[(&id(name), feeds, at(1))])
    });
}

fn selected(store: &Store, which: Which) -> Vec<FeedId> {
    store.read().unwrap().feeds(which).unwrap().into_iter().map(|feed| feed.id).collect()
}

fn a_subscription_is_named_counted_and_announced(store: Fixture) {
    let (ann, mut position) = (id("ann"), Position::default());
    let (feed, _) = (follow(&store, Some("ann"), A), follow(&store, None, A));
    let announcements = [Update::ReaderChoice(ann.fingerprint()), Update::SiteFeeds];
    assert_eq!(followed(&store, &mut position), announcements);
    let named = |reader| store.read().unwrap().subscriptions(reader).unwrap()[&feed].clone();
    assert_eq!(named(None), Followed { address: A.into(), name: "a.example".into() });

    store.commit(|w| w.note_poll(feed, Some("Its own\0".into()), at(1), &()));
    assert!(
        matches!(&followed(&store, &mut position)[..], [a, b] if announcements.contains(a) && announcements.contains(b))
    );
    assert!(store.commit(|w| w.file_subscription(Some(&ann), feed, Some("Hers"), None)));
    assert!(!store.commit(|w| w.subscribe(Some(&ann), A, Some("Again"), None)));
    assert_eq!([named(None).name, named(Some(&ann)).name], ["Its own\0", "Hers"]);

    let view = store.read().unwrap();
    assert_eq!(view.feed(feed).unwrap().unwrap().subscribers, 2);
    assert_eq!((view.choosers(), view.readers_feeds()), (Ok(vec![ann.fingerprint()]), Ok(vec![vec![feed]])));
    assert_eq!((view.knows_reader(&ann), view.subscribing_readers()), (Ok(true), Ok(vec![ann])));
}

fn subscriptions_are_merged_and_erased_with_their_reader(store: Fixture) {
    let [a, b, _] = [("visitor", A), ("visitor", B), ("account", B)]
        .map(|(reader, feed)| follow(&store, Some(reader), feed));
    store.commit(|w| w.merge_readers(&id("visitor"), &id("account")));
    assert_eq!(store.read().unwrap().readers_feeds(), Ok(vec![vec![a, b]]));
    assert_eq!(selected(&store, Which::AbandonedBefore(Timestamp::MAX)), []);
    store.erase(&["account"]).unwrap();
    assert_eq!(selected(&store, Which::FOLLOWED), []);
    assert_eq!(selected(&store, Which::AbandonedBefore(at(0))).len(), 2);
}

fn only_followed_feeds_fall_due(store: Fixture) {
    let [a, b] = [A, B].map(|address| follow(&store, None, address));
    store.commit(|w| w.note_poll(a, None, at(20), &()).and(w.note_poll(b, None, at(10), &())));
    assert_eq!(selected(&store, Which::DueBy(at(10))), [b]);
    assert_eq!(selected(&store, Which::DueBy(at(20))), [b, a]);
    assert!(store.commit(|w| w.unsubscribe(None, b)));
    assert_eq!(selected(&store, Which::DueBy(at(20))), [a]);
    assert_eq!(selected(&store, Which::AbandonedBefore(Timestamp::MAX)), [b]);
}

fn a_change_of_carriers_is_a_change_of_the_article(store: Fixture) {
    let [a, b] = [A, B].map(|address| follow(&store, None, address));
    let mut position = store.head().unwrap();
    for feeds in [vec![a], vec![b, a], vec![]] {
        carry(&store, "x", &feeds);
        assert!(matches!(&followed(&store, &mut position)[..], [Update::Articles(x)] if x[0].feeds == feeds));
        carry(&store, "x", &feeds);
        assert_eq!(followed(&store, &mut position), []);
    }
}

fn entries_are_found_by_their_keys(store: Fixture) {
    let [a, b] = [A, B].map(|address| follow(&store, None, address));
    let seen = |key: &str, text: &str| Seen {
        key: key.into(),
        text: text.into(),
        labels: "l".into(),
        article: id(key),
    };
    store.commit(|w| w.note_seen(a, &[seen("x", "old"), seen("y", "old")], at(1)));
    store.commit(|w| w.note_seen(a, &[seen("x", "new")], at(2)));
    let view = store.read().unwrap();
    assert_eq!(view.seen(a, &["x", "z"]), Ok(vec![seen("x", "new")]));
    assert_eq!(view.seen(b, &["x"]), Ok(vec![]));
    assert_eq!(view.text_digests(&id("x")), Ok(vec![(a, "new".into())]));
    assert_eq!(view.carriers(&[&id("x")]), Ok(vec![]));
}

fn a_purge_takes_only_the_feeds_own_articles_and_never_its_number(store: Fixture) {
    let (stays, goes) = (follow(&store, Some("bo"), B), follow(&store, Some("ann"), A));
    store.commit(|w| w.note_poll(stays, Some("Stays".into()), at(1), &()));
    for (name, feeds) in [("1", &[goes][..]), ("shared", &[goes, stays]), ("2", &[goes]), ("own", &[])] {
        carry(&store, name, feeds);
    }
    assert_eq!(store.commit(|w| w.purge_feed(goes, 2)), 0);
    store.commit(|w| w.unsubscribe(Some(&id("ann")), goes));
    assert_eq!([(); 2].map(|()| store.commit(|w| w.purge_feed(goes, 2))), [2, 1]);

    let left: Vec<_> = store.read().unwrap().all_articles().map(Result::unwrap).collect();
    let left = Vec::from_iter(left.into_iter().map(|dated| (dated.article, dated.feeds)));
    let renamed = Article { source: Some("Stays".into()), ..article("shared") };
    assert_eq!(left, [(renamed, vec![stays]), (article("own"), vec![])]);
    assert_eq!(selected(&store, Which::At(A)), []);
    assert!(follow(&store, None, A) > goes);
}
