use newsvane_feeds::test_site::Site as Web;
use newsvane_testbed::with_postgres;

use super::*;
use crate::site::eventually;
use crate::succeeds;

with_postgres!(a_feed_is_polled_once_by_a_living_node_and_stays_private_in_an_outage);

fn a_feed_is_polled_once_by_a_living_node_and_stays_private_in_an_outage() {
    let (web, database, site) = (Web::start(), Postgres::start(), Site::with_settings(SETTINGS));
    let subscribe = |path: &str| {
        let item = format!("<item><link>https://post.example{path}</link><title>Ferry</title></item>");
        let feed = web.serve(path, format!("<rss><channel>{item}</channel></rss>"));
        site.write("in.opml", &format!("<opml><outline xmlUrl='{feed}'/></opml>"));
        succeeds(&mut command(&site, &database.url(), "import in.opml --format opml --reader ann"));
    };
    let seen =
        |node: &Node, reader: &str| node.recommend(json!({"reader": reader, "method": "newest"})).len();

    subscribe("/first");
    let first = Node::start(&database.url());
    eventually(|| seen(&first, "ann") == 1);
    let others: [_; 2] = Node::start_together(&database.url());
    drop(first);
    subscribe("/second");
    eventually(|| others.iter().all(|node| seen(node, "ann") == 2));
    assert_eq!(["/first", "/second"].map(|path| web.requests(path).len()), [1, 1]);

    database.crash();
    assert_eq!(["ann", "stranger"].map(|reader| seen(&others[0], reader)), [2, 0]);
}
