use newsvane_feeds::test_site::Site as Web;

use super::{SETTINGS, json, rss, run, seen_by, site};
use crate::fails;
use crate::site::Site;

#[test]
fn a_feed_is_added_by_its_sites_address_listed_and_removed() {
    let (web, site) = (Web::start(), site());
    let feed = web.serve("/all.xml", rss("港湾日报", &[("1", "Ferry & bus")]));
    let home = web.serve("/", "<html><link rel=alternate type=application/rss+xml href=all.xml>");
    assert_eq!(
        run(&site, format!("feeds add {home} --folder Local")),
        format!("Added 港湾日报, with 1 entries, at {feed}\n")
    );
    let row = run(&site, "feeds list");
    assert!(["Local", "港湾日报", feed.as_str(), "well at"].iter().all(|cell| row.contains(cell)), "{row}");
    assert_eq!(seen_by(&site, "anybody"), ["Ferry & bus"]);
    run(&site, format!("feeds remove {feed}"));
    assert!(seen_by(&site, "anybody").is_empty());
    assert!(fails(&mut site.command(&format!("feeds remove {feed}"))).contains("no such subscription"));
}

#[test]
fn a_private_address_is_refused_by_default_and_the_message_names_the_setting() {
    let web = Web::start();
    let feed = web.serve("/rss", rss("Post", &[]));
    assert!(
        fails(&mut Site::new().command(&format!("feeds add {feed}"))).contains("allow_private_addresses")
    );
    assert!(web.requests("/rss").is_empty());
}

#[test]
fn subscriptions_travel_as_opml_and_in_a_log() {
    let (web, site) = (Web::start(), site());
    let feed = web.serve("/rss", rss("Post", &[("1", "Ferry")]));
    let outline = format!("<outline text='Mine' xmlUrl='{feed}'/>");
    site.write("in.opml", &format!("<opml><body><outline text='Local'>{outline}</outline></body></opml>"));
    assert!(run(&site, "import in.opml --format opml --reader ann").contains("1 feeds (1 new)"));
    assert!(run(&site, "import in.opml --format opml --reader ann").contains("1 feeds (0 new)"));
    run(&site, "feeds refresh");
    let opml = run(&site, "feeds export --reader ann");
    assert!(
        ["text=\"Local\"", "text=\"Mine\"", feed.as_str()].iter().all(|part| opml.contains(part)),
        "{opml}"
    );
    assert!(!run(&site, "feeds export").contains("Mine"));

    run(&site, "export out");
    let moved = super::site();
    run(&moved, format!("import {}", site.path("out").display()));
    assert_eq!(run(&moved, "feeds export --reader ann"), opml);
    assert_eq!(json(&moved, "feeds list --all")[0]["subscribers"], 1);
    assert_eq!(super::refresh(&moved, ""), "0 0");
    assert_eq!((seen_by(&moved, "ann"), seen_by(&moved, "bo")), (vec!["Ferry".into()], vec![]));
}

#[test]
fn a_list_past_the_limit_adds_nothing() {
    let site = Site::with_settings(&format!("{SETTINGS}max_subscriptions = 1"));
    site.write(
        "in.opml",
        "<opml><outline xmlUrl='https://a.example'/><outline xmlUrl='https://b.example'/></opml>",
    );
    assert!(
        fails(&mut site.command("import in.opml --format opml")).contains("the limit is 1 subscriptions")
    );
    assert_eq!(run(&site, "feeds list --all --json"), "[]\n");
}

#[test]
fn saved_feeds_are_imported_whole_or_not_at_all() {
    let site = Site::new();
    site.write("saved/a.xml", &rss("Post", &[("1", "Ferry")]));
    site.write("saved/b.xml", "<rss>\n<channel>");
    assert!(
        fails(&mut site.command("import saved --format feed"))
            .contains("b.xml: line 2: the document is cut short")
    );
    assert!(seen_by(&site, "ann").is_empty());
    site.write("saved/b.xml", &rss("Herald", &[("2", "Bridge")]));
    run(&site, "import saved --format feed");
    assert_eq!(seen_by(&site, "ann"), ["Bridge", "Ferry"]);
}
