//! Every request here is for a server that the test has started on loopback.

use std::io::Write;
use std::net::TcpListener;
use std::time::Duration;

use flate2::Compression;
use flate2::write::GzEncoder;
use newsvane_feeds::test_site::Site;
use newsvane_feeds::{AddressRule, Error, Fetched, Fetcher, Limits, Proxies, Validators};

use crate::{now, rss};

const LIMITS: Limits = Limits { time: Duration::from_secs(60), bytes: 10_000 };

fn direct(limits: Limits, rule: AddressRule) -> Fetcher {
    Fetcher::new(limits, rule, Proxies::default())
}

fn unguarded() -> Fetcher {
    direct(LIMITS, AddressRule::waived())
}

#[test]
fn validators_spare_an_unchanged_document() {
    let (site, fetcher) = (Site::start(), unguarded());
    let headers =
        ["ETag: \"1\"", "Last-Modified: Fri, 01 Jan 2027 00:00:00 GMT", "Content-Type: a/b; charset=gbk"];
    let address = site.reply("/rss", 200, &headers, "one");
    let Ok(Fetched::Changed(document, known)) = fetcher.fetch(&address, &Validators::default()) else {
        panic!()
    };
    assert_eq!((&*document.bytes, document.charset.as_deref()), (&b"one"[..], Some("gbk")));
    assert_eq!(fetcher.fetch(&address, &known), Ok(Fetched::Unchanged));
    assert!(site.requests("/rss")[1].contains("if-modified-since: Fri, 01 Jan 2027"));
    site.reply("/rss", 200, &["ETag: \"2\""], "two");
    assert!(
        matches!(fetcher.fetch(&address, &known), Ok(Fetched::Changed(document, _)) if document.bytes == b"two")
    );
}

#[test]
fn a_private_host_is_refused_by_name_and_by_number_before_any_request() {
    let site = Site::start();
    let mut address = site.serve("/rss", rss(""));
    let fetcher = direct(LIMITS, AddressRule::default());
    for host in ["127.0.0.1", "localhost", "2130706433", "[::ffff:127.0.0.1]"] {
        address.set_host(Some(host)).unwrap();
        assert_eq!(fetcher.document(&address), Err(Error::PrivateAddress), "{host}");
    }
    assert!(site.requests("/rss").is_empty());
}

#[test]
fn the_rule_is_asked_again_at_a_redirect() {
    let site = Site::start();
    let beside = site.address("/secret").as_str().replace("127.0.0.1", "127.0.0.2");
    let address = site.reply("/rss", 302, &[&format!("Location: {beside}")], "");
    let fetcher = direct(LIMITS, AddressRule::allowing(["127.0.0.1".parse().unwrap()]));
    assert_eq!(fetcher.document(&address), Err(Error::PrivateAddress));
    assert_eq!(site.requests("/rss").len(), 1);
}

#[test]
fn redirects_are_followed_without_the_password_but_not_forever_nor_off_the_web() {
    let (site, other, fetcher) = (Site::start(), Site::start(), unguarded());
    let moved = other.serve("/new", "here");
    let mut old = site.reply("/old", 301, &[&format!("Location: {moved}")], "");
    old.set_username("ann").and(old.set_password(Some("pw"))).unwrap();
    assert_eq!(fetcher.document(&old).unwrap().address, Some(moved));
    assert!(site.requests("/old")[0].contains("authorization: Basic YW5uOnB3"));
    assert!(!other.requests("/new")[0].contains("authorization"));
    for location in ["Location: /away", "Location: about:blank"] {
        assert_eq!(fetcher.document(&site.reply("/away", 307, &[location], "")), Err(Error::Redirects));
    }
}

#[test]
fn size_is_limited_as_sent_and_as_decompressed() {
    let (site, fetcher) = (Site::start(), unguarded());
    for (size, expected) in [(10_000, Ok(10_000)), (10_001, Err(Error::TooLarge(10_000)))] {
        let mut packed = GzEncoder::new(Vec::new(), Compression::fast());
        packed.write_all(&vec![b' '; size]).unwrap();
        let packed = site.reply("/packed", 200, &["Content-Encoding: gzip"], packed.finish().unwrap());
        for address in [packed, site.serve("/plain", vec![b' '; size])] {
            assert_eq!(fetcher.document(&address).map(|document| document.bytes.len()), expected);
        }
    }
}

#[test]
fn a_server_that_never_answers_is_given_up() {
    let silent = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = format!("http://{}", silent.local_addr().unwrap()).parse().unwrap();
    let fetcher = direct(Limits { time: Duration::from_millis(50), ..LIMITS }, AddressRule::waived());
    assert!(matches!(fetcher.document(&address), Err(Error::TimedOut(_))));
}

#[test]
fn a_refusal_keeps_its_status_and_retry_after() {
    let address = Site::start().reply("/rss", 429, &["Retry-After: 120"], "");
    let expected = Error::Status { status: 429, retry_after: Some("120".into()) };
    assert_eq!(unguarded().document(&address), Err(expected));
}

#[test]
fn a_sites_feed_is_found_by_its_link_or_in_a_usual_place() {
    let (site, fetcher) = (Site::start(), unguarded());
    let found = |path| fetcher.discover(&site.address(path), now()).map(|found| found.address);
    site.serve("/bare", "<html><p>Nothing here");
    assert_eq!(found("/bare"), Err(Error::NoFeedFound));
    let usual = site.serve("/atom.xml", rss(""));
    assert_eq!(found("/bare"), Ok(usual));
    site.serve(
        "/blog/",
        "<!doctype html><link rel=alternate type=application/rss+xml href=comments>\
         <LINK REL=alternate TYPE='application/atom+xml' HREF='posts?a=1&amp;b=2'>",
    );
    site.serve("/blog/comments", rss(""));
    let posts = site.serve("/blog/posts?a=1&b=2", rss(""));
    assert_eq!(found("/blog/"), Ok(posts.clone()));
    assert_eq!(found("/blog/posts?a=1&b=2"), Ok(posts));
    site.serve("/broken", "<rss><channel>");
    assert!(matches!(found("/broken"), Err(Error::Malformed { .. })));
}
