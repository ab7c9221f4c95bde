//! What a service knows after it has replayed a log that is longer than its window.

use newsvane_records::{Curation, Id, Kind, Pin, Timestamp};
use newsvane_service::{ListRequest, Method, NewEvent, PreferenceChanges, Settings};
use serde_json::json;

use crate::{Site, id};

const DAY: i64 = 86_400;

/// An article a day for 200 days, which somebody reads at once. The first is about oil, like the last two.
fn long_lived() -> Site {
    let mut settings = Settings::default();
    (settings.engine.live.days, settings.engine.live.min_articles) = (5.0, 5);
    let site = Site::with(settings);
    let title = |day| if day % 199 == 0 || day == 198 { "oil barrel" } else { "chess gambit" };
    let article =
        |day: i64| json!({"id": day, "title": title(day), "published": day * DAY, "source": day.to_string()});
    site.put((0..200).map(article).collect()).expect("the articles are stored");
    let read = |reader, day: i64| NewEvent {
        time: Some(Timestamp::from_seconds(day * DAY)),
        ..NewEvent::new(Some(id(reader)), Id::from(day as u64), Kind::Read)
    };
    let reads = (1..200).map(|day| read("daily", day)).chain([read("ann", 0)]);
    site.events.add(site.admin.caller(), reads.collect()).expect("the reads are stored");
    site
}

fn first_for_ann(site: &Site) -> Id {
    let request = ListRequest { reader: Some(id("ann")), method: Some(Method::Mtt), ..Default::default() };
    let list = site.lists.list(site.admin.caller(), request).expect("a list");
    list.items[0].id.clone()
}

#[test]
fn old_records_are_left_in_the_store_until_their_reader_returns() {
    let site = long_lived();
    site.load(&|_, total| assert!(total < 70, "{total}")).unwrap();
    let status = site.node.status(&site.admin.monitor());
    assert_eq!((status.events, status.readers), (200, 1));
    assert_eq!(first_for_ann(&site), id("199"));
}

#[test]
fn choices_from_before_the_window_hold() {
    let site = long_lived();
    let mute = PreferenceChanges { mute_sources: vec!["199".into()], ..Default::default() };
    site.readers.change_preferences(&site.admin.acting_for(id("ann")), mute).unwrap();
    let site = site.restarted();
    assert_eq!([first_for_ann(&site), first_for_ann(&site)], ["198", "198"].map(id));

    let pin = Some(Pin { position: 1, until: Timestamp::MAX });
    site.articles.curate(&site.admin, &id("3"), Curation { pin, ..Curation::default() }).unwrap();
    assert_eq!(first_for_ann(&site.restarted()), id("3"));
}
