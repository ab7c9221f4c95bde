use newsvane_records::{Id, Kind, Timestamp};
use newsvane_service::{NewEvent, Visitor};
use serde_json::json;

use crate::{Site, id};

#[test]
fn a_merge_keeps_what_both_readers_saved() {
    let site = Site::new();
    site.put(json!([{"id": "a"}, {"id": "b"}, {"id": "c"}])).unwrap();
    let (old, new) = (site.signed_in("old"), site.signed_in("new"));
    for (reader, article) in [(&old, "a"), (&old, "b"), (&new, "b"), (&new, "c")] {
        site.readers.set_saved(reader, &id(article), true).unwrap();
    }
    let visitor = Visitor { visitor: Some(id("old")), token: None };
    site.readers.merge_visitor(site.admin.caller(), new.acting_for(), visitor).unwrap();
    assert_eq!(site.readers.saved_ids(&new).unwrap(), ["c", "b", "a"].map(id));
}

#[test]
fn history_pages_past_repeats_and_articles_that_are_gone() {
    let site = Site::new();
    site.put((0..50).map(|number| json!({"id": number})).collect()).unwrap();
    let articles = (0..50).chain([7; 200]).chain(1000..1200);
    let reads = articles.zip(1..).map(|(article, second)| NewEvent {
        time: Some(Timestamp::from_seconds(second)),
        ..NewEvent::new(Some(id("ann")), Id::from(article), Kind::Read)
    });
    site.events.add(site.admin.caller(), reads.collect()).unwrap();

    let (ann, mut from, mut seen) = (site.signed_in("ann"), Some(0), Vec::new());
    while let Some(place) = from {
        let shelf = site.readers.history(&ann, Kind::Read, place).unwrap();
        seen.extend(shelf.articles.into_iter().map(|dated| dated.article.id));
        from = shelf.next;
    }
    let expected = [7].into_iter().chain((0..50).rev().filter(|&number| number != 7));
    assert_eq!(seen, Vec::from_iter(expected.map(Id::from)));
}
