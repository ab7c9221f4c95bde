use newsvane_feeds::test_site::Site as Web;
use newsvane_records::Timestamp;
use serde_json::json;

use super::{SETTINGS, json, link, refresh, rss, run, seen_by, site, titles};
use crate::fails;
use crate::site::{Site, encoded, eventually, text};

#[test]
fn a_server_polls_a_feed_once_however_many_subscribe() {
    let (web, site) = (Web::start(), site());
    let feed = web.serve("/rss", rss("Post", &[("1", "Ferry")]));
    site.write("in.opml", &format!("<opml><outline xmlUrl='{feed}'/></opml>"));
    run(&site, "import in.opml --format opml --reader ann");
    run(&site, "import in.opml --format opml --reader bo");
    let server = site.serve();
    let list = |reader| titles(&server.ok("POST /v1/recommend", json!({"reader": reader})));
    eventually(|| list("ann") == ["Ferry"]);
    assert_eq!((list("bo").len(), list("cy").len()), (1, 0));
    run(&site, format!("feeds add {feed} --reader cy"));
    eventually(|| list("cy") == ["Ferry"]);
    assert_eq!(web.requests("/rss").len(), 1);
}

#[test]
fn an_unchanged_entry_is_not_written_an_edited_one_replaces_and_a_deleted_one_stays_away() {
    let (web, site) = (Web::start(), site());
    let feed = web.reply("/rss", 200, &["ETag: 1"], rss("Post", &[("1", "Ferry"), ("2", "Bridge")]));
    run(&site, format!("feeds add {feed}"));
    assert_eq!(refresh(&site, ""), "0 0");
    assert!(web.requests("/rss")[1].contains("if-none-match: 1"));

    web.serve("/rss", rss("Post (3 new)", &[("3", "Tram"), ("1", "Ferry"), ("2", "Bridge opens")]));
    assert_eq!(refresh(&site, ""), "1 1");
    assert_eq!(seen_by(&site, "ann"), ["Bridge opens", "Ferry", "Tram"]);

    site.serve().delete(&format!("/v1/articles/{}", encoded(&link("1"))));
    web.serve("/rss", rss("Post", &[("1", "Ferry is late")]));
    assert_eq!(refresh(&site, ""), "0 0");
    assert_eq!(seen_by(&site, "ann"), ["Bridge opens", "Tram"]);
}

#[test]
fn an_edit_keeps_the_article_and_its_date_even_if_the_link_changes() {
    let (web, site) = (Web::start(), site());
    let atom = |end, year| {
        format!(
            "<feed><entry><id>a</id><link href='{}'/><updated>{year}-01-01</updated></entry></feed>",
            link(end)
        )
    };
    run(&site, format!("feeds add {}", web.serve("/atom", atom("old", 2020))));
    web.serve("/atom", atom("new", 2021));
    assert_eq!(refresh(&site, ""), "0 1");
    let item = &json(&site, "recommend ann")["items"][0];
    let fields = ["id", "url", "published"].map(|name| text(&item[name]));
    assert_eq!(fields, [&link("old"), &link("new"), "2020-01-01T00:00:00Z"]);
}

#[test]
fn a_failure_is_shown_and_waited_out_and_loses_nothing() {
    let (web, site) = (Web::start(), site());
    run(&site, format!("feeds add {}", web.serve("/rss", rss("Post", &[("1", "Ferry")]))));
    web.reply("/rss", 503, &["Retry-After: 36000"], "");
    assert!(fails(&mut site.command("feeds refresh")).contains("1 of 1 feeds"));
    assert!(run(&site, "feeds list").contains("HTTP status 503"));
    let status = &json(&site, "feeds list")[0]["status"];
    let [last, next] =
        ["last_poll", "next_poll"].map(|name| text(&status[name]).parse::<Timestamp>().unwrap());
    assert_eq!(next.seconds_since(last), 36_000.0);
    assert_eq!(seen_by(&site, "ann"), ["Ferry"]);

    web.serve("/rss", rss("Post", &[("1", "Ferry")]));
    assert_eq!(refresh(&site, ""), "0 0");
    let status = &json(&site, "feeds list")[0]["status"];
    assert_eq!((&status["failures"], &status["error"]), (&json!(0), &json!(null)));
}

#[test]
fn full_text_is_fetched_once_and_only_when_it_is_asked_for() {
    let web = Web::start();
    let prose = "<p>The ferry sailed again at six, and a long queue had formed on the quay.</p>".repeat(15);
    let page = web.serve("/1", format!("<html><body><article>{prose}</article></body></html>"));
    let item = format!("<item><link>{page}</link><description>A teaser</description></item>");
    let add = format!("feeds add {}", web.serve("/rss", format!("<rss><channel>{item}</channel></rss>")));
    run(&site(), &add);
    assert!(web.requests("/1").is_empty());

    let site = Site::with_settings(&format!("{SETTINGS}full_text = true"));
    run(&site, &add);
    assert_eq!((refresh(&site, ""), web.requests("/1").len()), ("0 0".into(), 1));
    let article = site.serve().get(&format!("/v1/articles/{}", encoded(page.as_str())));
    assert_eq!(
        (text(&article["summary"]), text(&article["body"]).matches("ferry").count()),
        ("A teaser", 15)
    );
    assert!(!text(&article["body"]).contains('<') && text(&article["body_html"]).contains("<p>"));
}

#[test]
fn a_feed_of_many_transactions_is_stored_edited_and_erased_whole() {
    let (web, site) = (Web::start(), site());
    let ends = Vec::from_iter((0..250).map(|number| number.to_string()));
    let titled = |title| rss("Post", &Vec::from_iter(ends.iter().map(|end| (end.as_str(), title))));
    assert!(
        run(&site, format!("feeds add {} --reader ann", web.serve("/rss", titled("Ferry"))))
            .contains("250 entries")
    );
    assert_eq!(refresh(&site, ""), "0 0");
    web.serve("/rss", titled("Ferry is late"));
    assert_eq!(refresh(&site, ""), "0 250");
    site.serve().delete("/v1/readers/ann");
    assert!(run(&site, "export out").contains("Exported 0 articles"));
}
