//! The Feeds page.

use newsvane_feeds::test_site::Site as Web;

use super::{Reader, feed, site};
use crate::site::{KEY, Site, encoded, eventually, text};

#[test]
fn a_feeds_errors_are_in_the_pages_language() {
    let (site, web) = (site(), Web::start());
    let server = site.serve();
    let english = Reader::with_key(&server, &format!("{KEY}&reader=1"));
    let chinese = english.client.with_header("accept-language", "zh");
    let feed = web.serve("/1", "<rss><channel><title>日报</title></channel></rss>");
    let add = |address: &str| format!("csrf={}&action=add&address={}", english.csrf, encoded(address));
    assert_eq!(chinese.try_send("POST /feeds", &add(feed.as_str())).unwrap().status, 303);
    web.reply("/1", 503, &[], "");
    crate::fails(&mut site.command("feeds refresh"));

    let refused = chinese.try_send("POST /feeds", &add("ftp://1")).unwrap();
    assert_eq!(refused.status, 400);
    assert!(text(&refused.body).contains("这不是 http 或 https 地址"), "{}", refused.body);
    for path in ["/feeds", "/console/feeds"] {
        assert!(english.page(path).contains("the server answered with HTTP status 503"), "{path}");
        assert!(text(&chinese.get(path)).contains("服务器返回了 HTTP 状态码 503"), "{path}");
    }
}

#[test]
fn a_first_run_says_that_its_feeds_fail_and_recovers_once_they_are_allowed() {
    let (site, web) = (Site::new(), Web::start());
    site.write("in.opml", &format!("<opml><outline xmlUrl='{}'/></opml>", feed(&web)));
    crate::succeeds(&mut site.command("import in.opml --format opml --reader ann"));
    crate::fails(&mut site.command("feeds refresh"));
    let server = site.serve();
    let page = Reader::named(&server, "ann").page("/welcome");
    assert!(page.contains("could not be fetched: 1") && !page.contains("being fetched"), "{page}");
    drop(server);

    site.write("settings.toml", "[feeds]\nallow_private_addresses = true\n");
    let server = site.serve();
    let ann = Reader::named(&server, "ann");
    eventually(|| !ann.stories("/latest").is_empty());
}
