use newsvane_records::Embedding;
use newsvane_store::Arrival;

use crate::*;

on_every_database!(
    the_backlog_goes_newest_first_and_followers_get_only_the_vectors,
    only_an_edit_of_the_embedded_text_drops_a_vector,
    another_models_vectors_are_never_given_out,
    the_first_and_the_last_supplied_vector_change_the_space,
    listing_many_articles_takes_several_transactions,
);

fn vector(numbers: &[f32]) -> Embedding {
    numbers.to_vec().try_into().unwrap()
}

fn titled(name: &str, title: &str, seconds: i64) -> Arrival {
    (Article { title: Some(title.into()), ..article(name) }, at(seconds))
}

fn adopt(store: &Fixture, model: &str) {
    store.commit(|w| w.set_model(Some(model)).and_then(|()| w.list_articles_to_embed()));
}

fn embed_all(store: &Fixture, model: &str) {
    let backlog = store.read().unwrap().backlog(100).unwrap().into_iter();
    let embedded = Vec::from_iter(backlog.map(|waiting| (waiting, Some(vector(&[1.0, -1.0])))));
    store.commit(|w| w.put_embeddings(model, &embedded));
}

fn backlog(store: &Fixture, limit: usize) -> Vec<String> {
    let backlog = store.read().unwrap().backlog(limit).unwrap();
    let mut ids = Vec::from_iter(backlog.iter().map(|waiting| waiting.id.to_string()));
    ids.sort();
    ids
}

fn has_vector(store: &Fixture, name: &str) -> bool {
    store.read().unwrap().articles(&[&id(name)]).unwrap()[0].computed.is_some()
}

fn is_known(store: &Fixture, model: &str, text: &str) -> bool {
    store.read().unwrap().embeddings_of_texts(model, &[text]).unwrap()[0].is_some()
}

fn the_backlog_goes_newest_first_and_followers_get_only_the_vectors(store: Fixture) {
    store.commit(|w| w.put_articles(&[titled("a", "A", 5), titled("b", "B", 1)]));
    assert_eq!(backlog(&store, 9), [""; 0]);
    adopt(&store, "m");
    store.commit(|w| w.put_articles(&[titled("c", "C", 3), (article("bare"), at(9))]));
    assert_eq!([backlog(&store, 1), backlog(&store, 2)], [vec!["a"], vec!["a", "c"]]);

    let mut position = store.head().unwrap();
    embed_all(&store, "m");
    let vectors = ["a", "b", "c"].map(|name| (id(name).fingerprint(), vector(&[1.0, -1.0])));
    let [Update::Embeddings(followed)] = &followed(&store, &mut position)[..] else { panic!("no vectors") };
    assert!(followed.len() == 3 && vectors.iter().all(|vector| followed.contains(vector)));
    let view = store.read().unwrap();
    assert_eq!((view.count_backlog(), view.count_computed_embeddings()), (Ok(0), Ok(3)));
}

fn only_an_edit_of_the_embedded_text_drops_a_vector(store: Fixture) {
    adopt(&store, "m");
    store.commit(|w| w.put_articles(&["a", "b", "c"].map(|name| titled(name, name, 1))));
    embed_all(&store, "m");
    let moved = Article { url: Some("https://post.example/a".into()), ..titled("a", "a", 1).0 };
    store.commit(|w| w.put_articles(&[(moved, at(2)), titled("b", "new", 2)]));
    store.commit(|w| w.delete_articles(&[&id("c")]));
    assert_eq!(["a", "b"].map(|name| has_vector(&store, name)), [true, false]);
    assert_eq!(["a.", "b.", "c."].map(|text| is_known(&store, "m", text)), [true, false, false]);

    let waiting = store.read().unwrap().backlog(9).unwrap().remove(0);
    store.commit(|w| w.put_articles(&[titled("b", "newer", 3)]));
    store.commit(|w| w.put_embeddings("m", &[(waiting, Some(vector(&[1.0])))]));
    assert_eq!((has_vector(&store, "b"), backlog(&store, 9)), (false, vec!["b".into()]));
}

fn another_models_vectors_are_never_given_out(store: Fixture) {
    adopt(&store, "m");
    store.commit(|w| w.put_articles(&[titled("a", "A", 1)]));
    embed_all(&store, "m");
    let mut position = store.head().unwrap();
    store.commit(|w| w.set_model(Some("n")));
    assert!(!has_vector(&store, "a"));
    store.commit(Writer::list_articles_to_embed);
    embed_all(&store, "m");
    assert!(!has_vector(&store, "a") && !is_known(&store, "n", "A."));
    let left = Update::SpaceLeft { has_supplied: false };
    assert_eq!(followed(&store, &mut position), [left, Update::SpaceEntered]);
    embed_all(&store, "n");
    assert!(has_vector(&store, "a") && !is_known(&store, "m", "A."));
}

fn the_first_and_the_last_supplied_vector_change_the_space(store: Fixture) {
    adopt(&store, "m");
    store.commit(|w| w.put_articles(&[titled("a", "A", 1)]));
    embed_all(&store, "m");
    let supplied = |name| (Article { embedding: Some(vector(&[1.0; 3])), ..article(name) }, at(2));
    let length = || store.read().unwrap().space().unwrap().supplied_length;
    let mut position = store.head().unwrap();
    let mut leaves = || matches!(followed(&store, &mut position)[0], Update::SpaceLeft { .. });

    store.commit(|w| w.put_articles(&[supplied("b")]));
    assert_eq!((length(), leaves(), has_vector(&store, "a")), (Some(3), true, false));
    store.commit(|w| w.put_articles(&[supplied("c"), supplied("d"), supplied("e")]));
    store.commit(Writer::list_articles_to_embed);
    assert_eq!((backlog(&store, 9), leaves()), (vec!["a".into()], false));
    store.commit(|w| w.put_articles(&[titled("b", "B", 2)]));
    store.commit(|w| w.delete_articles(&[&id("c")]));
    assert_eq!((length(), leaves(), backlog(&store, 9).len()), (Some(3), false, 2));
    assert_eq!(store.commit(|w| w.delete_supplied_embeddings(9)), 2);
    assert_eq!((length(), leaves()), (None, true));
    assert_eq!(store.read().unwrap().articles(&[&id("d")]).unwrap()[0].article, article("d"));
}

fn listing_many_articles_takes_several_transactions(store: Fixture) {
    store.commit(|w| w.put_articles(&Vec::from_iter((0..6000).map(|k| (Article::new(k.into()), at(1))))));
    adopt(&store, "m");
    assert_eq!(store.read().unwrap().space().unwrap().model_in_use(), None);
    store.commit(Writer::list_articles_to_embed);
    let view = store.read().unwrap();
    assert_eq!((view.space().unwrap().model_in_use(), view.count_backlog()), (Some("m"), Ok(6000)));
}
