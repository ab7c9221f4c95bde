use newsvane_feeds::opml::{self, Subscription};
use newsvane_feeds::{Document, Error};

fn subscription(address: &str, title: &str, folder: Option<&str>) -> Subscription {
    let address = address.parse().expect("the address is valid");
    Subscription { address, title: Some(title.into()), folder: folder.map(Into::into) }
}

#[test]
fn folders_nest_and_bad_or_repeated_addresses_are_left_out() {
    let file = r#"<opml><body>
        <outline text="News"><outline title="本地">
            <outline text="Q&A" xmlUrl="https://a.example/rss?x=1&y=2"/>
        </outline></outline>
        <outline text="B" xmlurl="feed://b.example/atom"/>
        <outline text="Again" xmlUrl="https://b.example/atom"/>
        <outline text="Local" xmlUrl="file:///feeds/local.xml"/>
    </body></opml>"#;
    let list = opml::read(&Document::new(file)).unwrap();
    let nested = subscription("https://a.example/rss?x=1&y=2", "Q&A", Some("News / 本地"));
    assert_eq!(list.subscriptions, [nested, subscription("https://b.example/atom", "B", None)]);
    assert_eq!(list.skipped, ["file:///feeds/local.xml"]);
}

#[test]
fn what_is_written_reads_back_the_same() {
    let subscriptions = [
        subscription("https://a.example/?a=1&lt=2", "\"/><outline xmlUrl=\"x", None),
        subscription("https://b.example/", "港 &amp; 湾", Some("A & <B> / C")),
    ];
    assert_eq!(opml::read(&Document::new(opml::write(&subscriptions))).unwrap().subscriptions, subscriptions);
}

#[test]
fn a_feed_is_not_opml() {
    assert_eq!(opml::read(&Document::new(crate::rss(""))), Err(Error::NotOpml));
}
