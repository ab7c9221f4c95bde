//! Memory follows the window, and what is dropped can be loaded again.

use newsvane_engine::Method;
use newsvane_records::Kind;

use crate::site::{Site, article, event, id, ids};

#[test]
fn memory_stops_growing_however_long_the_site_runs() {
    let mut site = Site::with(|settings| {
        (settings.live.days, settings.live.min_articles, settings.readers.max_cached) = (2.0, 10, 150);
    });
    site.engine.set_learning(false);
    let mut bytes = Vec::new();
    for day in 0..40 {
        let now = site.now;
        site.put((0..50).map(|n| article(&format!("{day}-{n}"), &format!("word{day}x{n} common"), now)));
        for n in 0..100 {
            site.read(&format!("{day}-{n}"), &format!("{day}-{}", n % 50));
            site.read(&format!("{day}-{n}"), &format!("never-sent-{day}-{n}"));
        }
        site.now += 1240;
        bytes.push(postcard::to_stdvec(&site.engine).unwrap().len());
    }
    let [early, late] = [&bytes[10..20], &bytes[30..]].map(|days| *days.iter().max().unwrap());
    assert!(late < early * 11 / 10, "{bytes:?}");
    assert!(site.engine.size().readers <= 150 && site.engine.lacks_article("0-0"));
    assert!(ids(&site.all("anyone", Method::Trending)).iter().all(|id| id.starts_with('3')));
}

#[test]
fn an_old_article_that_is_being_read_is_live() {
    let mut site = Site::with(|settings| settings.live.min_articles = 0).stocked();
    site.now = 31 * 1440;
    site.read("a", "oil-1");
    assert_eq!(ids(&site.all("anyone", Method::Newest)), ["oil-1"]);
}

#[test]
fn a_reader_who_is_dropped_and_loaded_again_is_the_same() {
    let mut site = Site::new().busy();
    let events =
        [("oil-0", Kind::Read), ("chess-3", Kind::Like), ("oil-5", Kind::Shown), ("oil-3", Kind::Read)]
            .map(|(article, kind)| event("me", article, kind, site.now));
    site.engine.apply(&events);
    let before = Method::ALL.map(|method| site.list("me", method));
    assert!(!site.engine.lacks_reader(&id("me")));

    site.engine.skip_the_past();
    site.engine.forget_reader(id("me").fingerprint());
    assert!(site.engine.lacks_reader(&id("me")));
    site.engine.restore_reader(&id("me"), &events);
    assert_eq!(Method::ALL.map(|method| site.list("me", method)), before);
}

#[test]
fn a_reader_whose_past_was_corrected_lacks_but_still_counts_once() {
    let mut site = Site::new().busy();
    let read = [event("me", "oil-5", Kind::Read, site.now)];
    site.engine.apply(&read);
    let before = site.list("anyone", Method::Trending);
    site.engine.outdate_reader(id("me").fingerprint());
    site.engine.apply(&read);
    assert_eq!(site.list("anyone", Method::Trending), before);
    assert_eq!(["me", "stranger"].map(|reader| site.engine.lacks_reader(&id(reader))), [true, false]);
}

#[test]
fn a_reader_with_no_events_is_looked_for_only_once() {
    let mut site = Site::new();
    site.engine.skip_the_past();
    assert!(site.engine.lacks_reader(&id("new")));
    site.engine.restore_reader(&id("new"), &[]);
    assert!(!site.engine.lacks_reader(&id("new")));
}

#[test]
fn a_reader_who_reads_everything_does_not_keep_everything_in_memory() {
    let mut site = Site::with(|settings| (settings.live.min_articles, settings.live.max_articles) = (0, 50));
    site.engine.set_learning(false);
    for n in 0..1000 {
        site.now += 1;
        site.put([article(&n.to_string(), "common", site.now)]);
        site.read("crawler", &n.to_string());
    }
    let held = (0..1000).filter(|n| !site.engine.lacks_article(&n.to_string())).count();
    assert!(held < 300, "{held}");

    site.put([article("0", "common", 1)]);
    site.read("another", "0");
    assert!(ids(&site.all("anyone", Method::Newest)).contains(&"0"));
    assert!(site.all("crawler", Method::Newest).items.is_empty());
}
