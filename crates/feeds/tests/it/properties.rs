//! What holds for any document, however it is put together.

use newsvane_feeds::{Document, Error, Feed, full_text, opml, sanitise};
use newsvane_records::Timestamp;
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;

use crate::{item, now, rss};

/// Pieces of each syntax, with `|` between them.
const XML: &str = "<item>|</item>|<title>|</title>|<link>|</link>|<guid>|<content type='xhtml'>|<description>|<br>|\
    <outline text='a'>|<outline xmlUrl='|</outline>|'/>|<![CDATA[|]]>|<!--|-->|<?|<|>|&|&#x|&amp;|;|\u{feff}|İ|马| |\
    https://post.example/";
const HTML: &str = "<p>|<div>|</div>|<b>|</b>|<a href=1>|</a>|<table>|<td>|</table>|<svg>|<math>|<title>|<style>|\
    <script>|</script>|<select>|<option>|<template>|<form>|</form>|<textarea>|<noscript>|<img onerror=x>|<!--|<|\0|&|马, a";
const DATE: &str = "0|1|12|31|99|2014|9999|2147483647|:|.|-|+|/| |mar|déc|pm|下午|İ|T|Z|cst|年";

fn made_of(pieces: &'static str, most: usize) -> impl Strategy<Value = String> {
    vec(select(Vec::from_iter(pieces.split('|'))), 0..most).prop_map(|pieces| pieces.concat())
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 128, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn any_xml_is_refused_or_gives_distinct_articles(xml in made_of(XML, 30)) {
        let entries = Feed::read(&Document::new(rss(&xml)), now()).into_iter().flat_map(|feed| feed.entries);
        let mut ids = std::collections::HashSet::new();
        for entry in entries {
            prop_assert!(ids.insert(entry.article.id));
        }
    }

    #[test]
    fn any_list_that_is_read_can_be_written_and_read_again(xml in made_of(XML, 30)) {
        if let Ok(list) = opml::read(&Document::new(format!("<opml><body>{xml}</body></opml>"))) {
            let again = opml::read(&Document::new(opml::write(&list.subscriptions)))?;
            prop_assert_eq!(again.subscriptions.len(), list.subscriptions.len());
        }
    }

    #[test]
    fn any_markup_comes_out_safe_and_in_proportion(start in made_of(HTML, 4), repeated in made_of(HTML, 4)) {
        let html = start + &repeated.repeat(100);
        let page = full_text(&Document::new(html.as_str())).and_then(|body| body.html);
        for safe in page.into_iter().chain([sanitise(&html, None)]) {
            prop_assert!(!safe.contains("<script") && !safe.contains("<img onerror"));
            prop_assert!(safe.len() <= 20 * html.len() + 100_000);
        }
    }

    #[test]
    fn any_date_is_none_or_between_1970_and_now(date in made_of(DATE, 12)) {
        let published = item(&format!("<title>a</title><pubDate>{date}</pubDate>")).published;
        prop_assert!(published.is_none_or(|time| (Timestamp::from_seconds(86_400)..=now()).contains(&time)));
    }
}

#[test]
fn a_feed_whose_links_would_each_copy_a_huge_base_is_refused() {
    let items = "<item><link>a</link></item>".repeat(5000);
    let feed = format!("<rss xml:base='https://post.example/{}/'>{items}</rss>", "x".repeat(8000));
    assert_eq!(Feed::read(&Document::new(feed), now()), Err(Error::OutOfProportion));
}
