use newsvane_feeds::{Document, Error, Feed};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::{json, to_value};

use crate::{articles, item, now, rss};

const RSS: &str = r#"<?xml version="1.0"?>
<rss xmlns:c="http://purl.org/rss/1.0/modules/content/" xmlns:a="http://www.w3.org/2005/Atom"><channel>
  <title>Harbour Post</title><language>en-GB</language><a:link rel="self" href="https://post.example/rss"/>
  <item>
    <title>Ferry &amp; bus</title><link>/news/1</link><guid isPermaLink="false">1</guid>
    <description>Both &lt;b&gt;run&lt;/b&gt;.</description><category>Travel</category>
    <c:encoded><![CDATA[<p>From <a href="2">Monday</a>.</p><p>Free.</p>]]></c:encoded>
    <enclosure url="/1.jpg" type="image/jpeg"/><pubDate>Fri, 01 Jan 2027 08:00:00 +0800</pubDate>
  </item>
</channel></rss>"#;

const ATOM: &str = r#"<feed xmlns="http://www.w3.org/2005/Atom" xml:lang="en-GB" xml:base="https://post.example/">
  <title>Harbour Post</title>
  <entry>
    <title type="html">Ferry &amp;amp; &lt;i&gt;bus&lt;/i&gt;</title><id>urn:1</id>
    <link rel="replies" href="news/1/comments"/><link href="news/1"/>
    <link rel="enclosure" type="image/jpeg" href="1.jpg"/><category term="t" label="Travel"/>
    <summary>Both run.</summary><source><title>Another</title></source>
    <content type="xhtml"><p>From <a href="2">Monday</a>.</p><p>Free.</p></content>
    <updated>2027-01-01T09:00:00Z</updated><published>2027-01-01T00:00:00Z</published>
  </entry>
</feed>"#;

const JSON: &str = r#"{"version": "https://jsonfeed.org/version/1.1", "title": "Harbour Post", "language": "en-GB",
  "home_page_url": "https://post.example/", "items": [{"id": 1, "url": "/news/1", "title": "Ferry & bus",
  "summary": "Both run.", "content_html": "<p>From <a href='2'>Monday</a>.</p><p>Free.</p>", "image": "/1.jpg",
  "tags": ["Travel", null], "date_published": "2027-01-01T08:00:00+08:00"}]}"#;

#[test]
fn the_three_syntaxes_give_the_same_article() {
    let expected = json!([{
        "id": "https://post.example/news/1", "url": "https://post.example/news/1", "title": "Ferry & bus",
        "summary": "Both run.", "body": "From Monday.\n\nFree.", "image": "https://post.example/1.jpg",
        "body_html": "<p>From <a href=\"https://post.example/news/2\" rel=\"noopener noreferrer nofollow\">\
            Monday</a>.</p><p>Free.</p>",
        "source": "Harbour Post", "language": "en-GB", "categories": ["Travel"], "published": "2027-01-01T00:00:00Z",
    }]);
    for source in [RSS, ATOM, JSON] {
        assert_eq!(to_value(articles(source)).unwrap(), expected, "{source}");
    }
}

#[test]
fn rss_1_has_its_items_beside_the_channel() {
    let found = articles(
        "<rdf:RDF><channel><title>T</title></channel>\
         <item rdf:about='urn:a'><title>A</title><dc:date>2026-05-01</dc:date></item></rdf:RDF>",
    );
    assert_eq!(found[0].id.as_str(), "urn:a");
    assert_eq!(found[0].published.unwrap().to_string(), "2026-05-01T00:00:00Z");
}

#[test]
fn rss_may_be_written_as_json() {
    let json =
        r#"{"rss": {"channel": {"item": [{"guid": "a", "description": "<p>Hi", "pubDate": "1 May 2026"}]}}}"#;
    let expected = item("<guid>a</guid><description>&lt;p>Hi</description><pubDate>1 May 2026</pubDate>");
    assert_eq!(articles(json), [newsvane_records::Article { source: None, ..expected }]);
}

#[test]
fn an_entry_with_no_link_of_its_own_goes_by_its_guid() {
    let feed = rss("<item><link>https://post.example/own</link><guid>a</guid></item>
        <item><link>https://post.example/shared</link><guid>b</guid></item>
        <item><link>https://post.example/shared</link><guid>c</guid></item>
        <item><link>https://post.example/</link><guid>d</guid></item>
        <item><link>javascript:alert(1)</link><title>E</title><guid>e</guid></item>
        <item><link>https://post.example/own</link><guid>a</guid></item>");
    let found = articles(feed);
    let ids = Vec::from_iter(found.iter().map(|article| article.id.as_str()));
    assert_eq!(ids, ["https://post.example/own", "b", "c", "d", "e"]);
    assert_eq!(found[4].url, None);
}

#[test]
fn entries_with_neither_link_nor_guid_are_kept_apart_and_keep_their_ids() {
    let found = articles(rss("<item><description>One</description></item><item><title>Two</title></item>"));
    assert_ne!(found[0].id, found[1].id);
    assert_eq!(item("<title>Two</title><description>Edited</description>").id, found[1].id);
}

#[test]
fn relative_links_do_not_inherit_a_feeds_secrets() {
    let address = Some("https://ann:pw@post.example/rss?token=1".parse().unwrap());
    let document = Document { address, ..Document::new(rss("<item><link>#a</link></item>")) };
    let feed = Feed::read(&document, now()).unwrap();
    assert_eq!(feed.entries[0].article.id.as_str(), "https://post.example/rss#a");
}

#[test]
fn dates_are_read_as_they_are_really_written() {
    let read = |date, language| {
        let elements = format!("<title>A</title><language>{language}</language><pubDate>{date}</pubDate>");
        item(&elements).published.map(|time| time.to_string())
    };
    for (date, language) in [
        ("Tue, 15 Nov 2022 14:30:00 GMT", "en"),
        ("Mon, 15 Nov 22 09:30 EST", "en"),
        ("Tuesday, November 15, 2022 8:30:00 AM CST", "en"),
        ("Tue Nov 15 2022 20:00:00 GMT+0530", "en"),
        ("Tue Nov 15 06:30:00 -0800 2022", "en"),
        ("mar, 15 nov 2022 15:30:00 +01:00", "it"),
        ("2022-11-15T14:30:00.000", "en"),
        ("1668522600", "en"),
        ("Tue, 15 Nov 2022 22:30:00 CST", "zh-cn"),
        ("Tue, 15 Nov 2022 14:30:00 GMT", "zh-cn"),
        ("2022/11/15 22:30:00", "zh_CN"),
        ("2022年11月15日 下午10:30", "zh"),
    ] {
        assert_eq!(read(date, language).as_deref(), Some("2022-11-15T14:30:00Z"), "{date}");
    }
    for date in ["03/08/2014", "soon", "2022", "31 Feb 2022", "0001-01-01T00:00:00Z", "1970-01-01T00:00:00Z"]
    {
        assert_eq!(read(date, "en"), None, "{date}");
    }
    assert_eq!(read("2031-01-01T00:00:00Z", "en"), Some(now().to_string()));
}

#[test]
fn slips_in_the_xml_lose_nothing() {
    let article = item(
        "<title>R&D &amp; AT&T: 1 < 2&nbsp;&mdash; &unknown; &#x4e2d;</title>\
         <link>https://post.example/?a=1&copy=2&amp;b=3</link>\
         <description><p>Raw<br>tags</i></description><category>Last</category>",
    );
    assert_eq!(article.title.unwrap(), "R&D & AT&T: 1 < 2 — &unknown; 中");
    assert_eq!(article.id.as_str(), "https://post.example/?a=1&copy=2&b=3");
    assert_eq!(article.body.unwrap(), "Raw\ntags");
    assert_eq!(article.categories, ["Last"].into());
    assert_eq!(articles(format!("<br/><b>Warning</b>: in index.php\n{RSS}<!-- cached")), articles(RSS));
}

#[test]
fn a_documents_own_entities_are_not_expanded() {
    let doctype = r#"<!DOCTYPE rss [<!ENTITY a "aaaa"><!ENTITY b "&a;&a;">]>"#;
    let found = articles(format!("{doctype}{}", rss("<item><title>&b;</title></item>")));
    assert_eq!(found[0].title.as_deref(), Some("&b;"));
}

#[test]
fn a_title_loses_its_markup_but_not_its_brackets() {
    for (written, title) in [
        ("Using Vec&lt;String&gt;", "Using Vec<String>"),
        ("<![CDATA[A <em>fine</em>\n day]]>", "A fine day"),
        ("It&amp;#8217;s", "It’s"),
    ] {
        assert_eq!(item(&format!("<title>{written}</title>")).title.unwrap(), title);
    }
}

#[test]
fn a_long_description_is_cut_for_the_summary_and_whole_in_the_body() {
    let text = "渡轮今日复航。".repeat(100);
    let article = item(&format!("<description>{text}</description>"));
    assert_eq!(article.summary.unwrap().chars().count(), 400);
    assert_eq!(article.body.unwrap(), text);
}

#[test]
fn what_is_not_a_whole_feed_is_refused_with_the_cause() {
    let refusal = |source: &str| Feed::read(&Document::new(source), now()).unwrap_err();
    assert_eq!(refusal(" \n"), Error::Empty);
    assert_eq!(refusal(&rss(&"<item/>".repeat(100_001))), Error::TooManyEntries(100_000));
    for source in ["hello", "<!doctype html><html><feed></feed></html>", r#"{"items": []}"#, "<opml/>"] {
        assert_eq!(refusal(source), Error::NotAFeed, "{source}");
    }
    assert_eq!(refusal("<rss>\n<channel><item>").to_string(), "line 2: the document is cut short");
    assert_eq!(refusal(&JSON[..150]).to_string(), "line 2: the document is cut short");
    assert!(refusal(&rss(&"<a>".repeat(100_000))).to_string().contains("nested more than"));
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn a_damaged_feed_is_refused_or_gives_only_web_addresses(
        source in prop::sample::select(vec![RSS, ATOM, JSON]),
        edits in prop::collection::vec((any::<prop::sample::Index>(), "[<>&;:\"'/+9 马\u{feff}-]{0,4}"), 1..5),
    ) {
        let mut text = source.to_owned();
        for (at, noise) in edits {
            text.insert_str(text.floor_char_boundary(at.index(text.len())), &noise);
        }
        for entry in Feed::read(&Document::new(text), now()).into_iter().flat_map(|feed| feed.entries) {
            prop_assert!(entry.article.url.iter().chain(&entry.article.image).all(|url| url.starts_with("http")));
        }
    }
}
