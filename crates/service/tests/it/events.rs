use newsvane_records::{Kind, Timestamp};
use newsvane_service::{Caller, NewEvent};
use serde_json::json;

use crate::{Site, id};

/// The first event dates an undated article, and retention goes by that date.
#[test]
fn only_an_admin_can_backdate_an_article() {
    let site = Site::new();
    site.put(json!([{"id": "a", "title": "Ferry"}])).unwrap();
    let (ann, now) = (site.reader("ann"), site.node.now());
    let read_at = |caller: &Caller, time: Timestamp| {
        let event = NewEvent { time: Some(time), ..NewEvent::new(None, id("a"), Kind::Read) };
        let is_taken = site.events.add(caller, vec![event]).is_ok();
        (is_taken, site.articles.shown_to(&ann, &[&id("a")]).unwrap()[0].date())
    };
    let (lately, long_ago) = (now.plus_seconds(-3600.0), Timestamp::from_seconds(1));
    assert_eq!(read_at(&ann, long_ago), (false, now));
    assert_eq!(read_at(&ann, lately), (true, now));
    assert_eq!(read_at(site.admin.caller(), lately), (true, lately));
}
