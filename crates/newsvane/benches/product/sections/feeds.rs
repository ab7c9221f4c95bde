//! Feeds on a loopback site, and the commands that follow them.

use newsvane_feeds::test_site::Site as Web;

use crate::data::World;
use crate::installation::Installation;
use crate::process;
use crate::report::Table;
use crate::site::text;
use crate::timing::{FEW, Limit, ONCE};

const FEEDS: u64 = 20;
const ENTRIES: u64 = 20;

/// Serves a feed of full articles, and gives its address.
pub fn publish(web: &Web, world: &World, feed: u64) -> String {
    let item = |entry: u64| {
        let article = world.article(world.size.articles() + feed * ENTRIES + entry);
        let (title, body) = (text(&article["title"]), text(&article["body"]));
        let link = web.address(&format!("/{feed}/{entry}"));
        format!("<item><title>{title}</title><link>{link}</link><description>{body}</description></item>")
    };
    let items = String::from_iter((0..ENTRIES).map(item));
    let rss =
        format!("<rss version='2.0'><channel><title>Made-up feed {feed}</title>{items}</channel></rss>");
    web.serve(&format!("/{feed}"), rss).into()
}

pub fn opml(addresses: impl Iterator<Item = String>) -> String {
    let outlines = String::from_iter(addresses.map(|address| format!("<outline xmlUrl='{address}'/>")));
    format!("<opml><body>{outlines}</body></opml>")
}

/// The feeds are a new reader's, so that no feed of an earlier run is fetched.
pub fn commands(installation: &Installation, table: &Table) {
    let (web, reader) = (Web::start(), format!("subscriber-{}", installation.run));
    let run = |words: &str| process::run(installation.command(words).args(["--reader", &reader]));
    let mut addresses = Vec::from_iter((0..FEEDS).map(|feed| publish(&web, &installation.world, feed)));
    installation.site.write("feeds.opml", &opml(addresses.iter().cloned()));

    table.time(&format!("`import --format opml`, {FEEDS} feeds"), ONCE, |_| {
        run("import feeds.opml --format opml").prints(&format!("({FEEDS} new)"), 1)
    });
    for (what, new) in [(format!("{ENTRIES} new articles in each"), ENTRIES), ("nothing new".into(), 0)] {
        table.time(&format!("`feeds refresh`, {what}"), ONCE, |_| {
            let refreshed = run("feeds refresh");
            let as_expected = |line: &&str| line.trim_start().starts_with(&format!("{new} "));
            assert_eq!(refreshed.printed.lines().filter(as_expected).count() as u64, FEEDS);
            refreshed.sample
        });
    }
    table.time("`feeds list`", FEW, |_| run("feeds list").prints("Made-up feed", FEEDS as usize));
    table.time("`feeds export`", FEW, |_| run("feeds export").prints("xmlUrl", FEEDS as usize));
    table.time("`feeds add`", FEW, |k| {
        let address = publish(&web, &installation.world, FEEDS + k);
        addresses.push(address.clone());
        run(&format!("feeds add {address}")).prints(&format!("with {ENTRIES} entries"), 1)
    });
    table.time("`feeds remove`", Limit { runs: addresses.len() as u64, ..FEW }, |k| {
        run(&format!("feeds remove {}", addresses[k as usize])).sample
    });
}
