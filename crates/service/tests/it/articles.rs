use serde_json::{Value, json};

use crate::{Site, id};

#[test]
fn attributes_too_deep_to_be_read_back_are_refused() {
    let site = Site::new();
    let nested = |depth| (0..depth).fold(Value::Null, |inner, _| json!([inner]));
    let error = site.put(json!([{"id": "a", "attributes": {"deep": nested(126)}}])).unwrap_err();
    assert!(error.to_string().starts_with("item 0: attributes: the limit is"), "{error}");

    site.put(json!([{"id": "a", "attributes": {"deep": nested(32)}}])).unwrap();
    assert_eq!(json!(site.articles.get(&site.admin, &id("a")).unwrap().attributes)["deep"], nested(32));
}
