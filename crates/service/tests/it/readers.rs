use newsvane_service::Visitor;
use serde_json::json;

use crate::{Site, id};

#[test]
fn a_merge_keeps_what_both_readers_saved() {
    let site = Site::new();
    site.put(json!([{"id": "a"}, {"id": "b"}, {"id": "c"}])).unwrap();
    let (old, new) = (site.reader("old"), site.reader("new"));
    for (reader, article) in [(&old, "a"), (&old, "b"), (&new, "b"), (&new, "c")] {
        site.set_saved(reader, &id(article), true).unwrap();
    }
    site.merge_visitor(&site.admin, &id("new"), Visitor { visitor: Some(id("old")), token: None }).unwrap();
    assert_eq!(site.saved_ids(&new).unwrap(), ["c", "b", "a"].map(id));
}
