//! Every feed, site and name in these tests is made up.

mod addresses;
mod encodings;
mod fetching;
mod markup;
mod opml;
mod properties;
mod reading;
mod schedule;

use newsvane_feeds::{Document, Feed};
use newsvane_records::{Article, Timestamp};

fn now() -> Timestamp {
    Timestamp::from_seconds(1_798_848_000) // 2027-01-02T00:00:00Z
}

fn rss(items: &str) -> String {
    format!(
        "<rss><channel><title>Harbour Post</title><link>https://post.example/</link>{items}</channel></rss>"
    )
}

fn articles(source: impl Into<Vec<u8>>) -> Vec<Article> {
    let feed = Feed::read(&Document::new(source), now()).expect("the feed is readable");
    feed.entries.into_iter().map(|entry| entry.article).collect()
}

/// The article of an RSS item with these elements.
fn item(elements: &str) -> Article {
    articles(rss(&format!("<item>{elements}</item>"))).remove(0)
}
