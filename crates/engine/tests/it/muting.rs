use newsvane_engine::{Learning, Method};
use newsvane_records::{Article, Keywords};

use crate::site::{Site, article, ids, minute};

#[test]
fn a_list_gives_up_after_many_muted_subjects_but_not_after_a_muted_source() {
    let mut site = Site::new();
    site.writer().set_learning(Learning::NONE);
    let rain = |n| Article { source: Some("Met".into()), ..article(&format!("rain-{n}"), "rain", -1) };
    site.put((0..10_001).map(rain).chain([article("newer", "ferry", 0), article("older", "opera", -2)]));
    let subjects = (0..199).map(|n| format!("word{n}")).chain(["rain".into()]);
    let muted = subjects.map(|word| Keywords { words: vec![word], time: minute(0) }).collect();
    site.choose("ann", |choices| choices.preferences.muted = muted);
    site.choose("bo", |choices| choices.preferences.muted_sources.push("Met".into()));
    assert_eq!(ids(&site.list("ann", Method::Newest)), ["newer"]);
    assert_eq!(ids(&site.list("bo", Method::Newest)), ["newer", "older"]);
}
