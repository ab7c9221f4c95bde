use newsvane_feeds::test_site::Site as Web;

use super::{SETTINGS, json, rss, run, seen_by};
use crate::site::Site;

#[test]
fn a_readers_feeds_share_a_daily_allowance_that_holds_nobody_else_back() {
    let (web, site) = (Web::start(), Site::with_settings(&format!("{SETTINGS}daily_entries = 3")));
    let [first, second, third] = ["a", "b", "c"].map(|name| {
        web.serve(&format!("/{name}"), rss(name, &[(&format!("{name}1"), name), (&format!("{name}2"), name)]))
    });
    run(&site, format!("feeds add {first} --reader ann"));
    run(&site, format!("feeds remove {first} --reader ann"));
    run(&site, format!("feeds add {second} --reader ann"));
    assert_eq!(seen_by(&site, "ann"), ["b"]);
    assert!(
        run(&site, "feeds list --reader ann").contains("feeds.daily_entries or feeds.stored_megabytes: 1")
    );

    run(&site, format!("feeds add {second} --reader bo"));
    run(&site, "feeds refresh --reader bo");
    run(&site, format!("feeds add {third}"));
    assert_eq!(seen_by(&site, "bo"), ["b", "b", "c", "c"]);
}

#[test]
fn a_readers_feeds_stop_at_their_stored_size() {
    let (web, site) = (Web::start(), Site::with_settings(&format!("{SETTINGS}stored_megabytes = 1")));
    let item =
        |k| format!("<item><guid>{k}</guid><description>{}</description></item>", "long ".repeat(30_000));
    let feed =
        web.serve("/a", format!("<rss><channel>{}</channel></rss>", String::from_iter((0..12).map(item))));
    run(&site, format!("feeds add {feed} --reader ann"));
    let stored = seen_by_count(&site);
    assert!((1..8).contains(&stored), "{stored}");
    assert!(crate::fails(&mut site.command("feeds refresh")).contains("had an error"));
    assert_eq!(seen_by_count(&site), stored);
}

fn seen_by_count(site: &Site) -> usize {
    crate::site::ids(&json(site, "recommend ann --method newest --count 20")).len()
}
