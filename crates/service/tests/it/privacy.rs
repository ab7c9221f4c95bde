use newsvane_records::Kind;
use newsvane_service::NewEvent;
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
    site.put(private.chain(public).collect()).unwrap();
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
