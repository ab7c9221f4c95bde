use newsvane_records::Kind;
use newsvane_service::{Keys, NewEvent};
use serde_json::{Value, json};

use crate::{Site, id};

/// The articles have more words than are indexed, and the word that they share is their lightest.
#[test]
fn no_word_of_anothers_feed_names_a_topic_or_an_interest() {
    let site = Site::new();
    let article = |kind: &str, number: usize, feeds: Value| {
        let own_words = Vec::from_iter((0..28).map(|word| format!("{kind}{number}x{word}")));
        let title = format!("{kind} {}", own_words.join(" "));
        json!({"id": format!("{kind}{number}"), "title": title, "attributes": {"feed": feeds}})
    };
    let private = (0..12).map(|number| article("zeppelin", number, json!(["https://post.example/ann"])));
    let public = (0..12).map(|number| article("ferry", number, Value::Null));
    site.import("articles.jsonl", private.chain(public)).unwrap();
    let bo = site.reader("bo");
    let reads = (0..12).flat_map(|number| ["zeppelin", "ferry"].map(|kind| id(&format!("{kind}{number}"))));
    site.events.add(&bo, reads.map(|article| NewEvent::new(None, article, Kind::Read)).collect()).unwrap();

    let topics = serde_json::to_string(
        &site.lists.topics(&bo).unwrap().topics.iter().map(|topic| &topic.words).collect::<Vec<_>>(),
    )
    .unwrap();
    let profile =
        serde_json::to_string(&site.readers.profile(&bo.acting_for(id("bo")).unwrap()).unwrap()).unwrap();
    assert!(topics.contains("\"ferry\"") && profile.contains("ferry"), "{topics} {profile}");
    assert!(!topics.contains("zeppelin"), "{topics}");
    assert!(!profile.contains("zeppelin"), "{profile}");
}

fn is_public(site: &Site, article: &str) -> bool {
    !site.articles.shown_to(&site.reader("bo"), &[&id(article)]).expect("articles can be read").is_empty()
}

#[test]
fn a_feeds_article_that_is_sent_again_stays_private_until_it_is_deleted() {
    let site = Site::new();
    let fetched =
        |title| json!({"id": "a", "title": title, "attributes": {"feed": ["https://post.example/ann"]}});
    site.import("articles.jsonl", [fetched("Zeppelin")]).unwrap();
    site.put(json!([{"id": "a", "title": "Zeppelin", "tags": ["sky"]}])).unwrap();
    site.put(json!([{"id": "a", "title": "Zeppelin, with another title"}])).unwrap();
    assert!(!is_public(&site, "a"));
    site.articles.delete(&site.admin, &id("a")).unwrap();
    site.put(json!([{"id": "a", "title": "Ours"}, fetched("Zeppelin, edited")])).unwrap();
    assert!(!is_public(&site, "a"));
    assert_eq!(json!(site.articles.get(&site.admin, &id("a")).unwrap()), fetched("Zeppelin, edited"));

    site.articles.delete(&site.admin, &id("a")).unwrap();
    site.put(json!([{"id": "a", "title": "Ours"}])).unwrap();
    assert!(is_public(&site, "a"));
}

#[test]
fn a_publishers_own_feed_attribute_restricts_nothing_even_after_a_move() {
    let (site, other) = (Site::new(), Site::new());
    let article = json!({"id": "a", "attributes": {"feed": ["https://post.example/sport"]}});
    site.put(json!([article])).unwrap();
    assert!(is_public(&site, "a"));

    let log = site.folder.path().join("log");
    site.transfer.export(&site.admin, &log, Keys::Omitted, || ()).unwrap();
    other.import_from(&log).unwrap();
    assert!(is_public(&other, "a"));
    assert_eq!(json!(other.articles.get(&other.admin, &id("a")).unwrap()), article);
}
