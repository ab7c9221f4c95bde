//! JSON Feed 1 and 1.1, and RSS written as JSON.
//! A field of the wrong type is passed over, so that it does not lose the feed.

use newsvane_records::Labels;
use newsvane_records::json::{each_field, each_item, is_array};
use serde::Deserialize;
use serde_json::Number;
use serde_json::value::RawValue;
use url::Url;

use super::draft::{Channel, Draft, ENTRIES};
use crate::address::link;
use crate::xml::unescape;
use crate::{Body, Error};

pub(super) fn read(text: &str, address: Option<Url>) -> Result<Channel, Error> {
    let root: &RawValue = serde_json::from_str(text).map_err(|error| Error::Malformed {
        line: error.line(),
        problem: if error.is_eof() { "the document is cut short" } else { "this is not valid JSON" }.into(),
    })?;
    let [version, rss] = fields(root, ["version", "rss"]);
    let is_feed = text_of(version).is_some_and(|version| version.contains("jsonfeed.org"));
    let [feed] = if is_feed { [root] } else { fields(rss, ["channel"]) };
    let [items, item, home, page, own, title, language] =
        fields(feed, ["items", "item", "home_page_url", "link", "feed_url", "title", "language"]);
    let items = [items, item].into_iter().find(|list| is_array(list)).ok_or(Error::NotAFeed)?;
    let site = first_link(&[home, page], address.as_ref());
    let base = address.clone().or_else(|| first_link(&[own], None)).or_else(|| site.clone());
    let items = first_items(items, ENTRIES + 1).into_iter();
    Ok(Channel {
        title: string(title),
        site,
        address,
        language: string(language),
        drafts: Draft::of_each(text, items, |item| draft(item, base.as_ref()))?,
    })
}

fn draft(item: &RawValue, base: Option<&Url>) -> Draft {
    let [title, summary, plain, tags, language, attachments] =
        fields(item, ["title", "summary", "content_text", "tags", "language", "attachments"]);
    let page = first_link(&fields(item, ["url", "external_url", "link"]), base);
    let html = fields(item, ["content_html", "description"]).into_iter().find_map(string);
    let html = html.map(|html| Body::from_html(&html, page.as_ref().or(base)));
    let body = |value| Body::from_text(&text_of(value).unwrap_or_default());
    let mut categories = Labels::default();
    each_item(tags, |tag| string(tag).iter().for_each(|name| categories.push(name)));
    let dates = fields(item, ["date_published", "date_modified", "pubDate"]);
    Draft {
        guid: fields(item, ["id", "guid"]).into_iter().find_map(string),
        link: page,
        enclosure: first_items(attachments, 1)
            .pop()
            .and_then(|file| first_link(&fields(file, ["url"]), base)),
        // Titles should be plain text, but some blogs' software leaves its entities in them.
        title: string(title).map(|title| unescape(&title).into()),
        summary: body(summary),
        content: html.filter(|body| !body.is_empty()).unwrap_or_else(|| body(plain)),
        picture: first_link(&fields(item, ["image", "banner_image"]), base),
        categories,
        language: string(language),
        dates: dates.into_iter().filter_map(string).collect(),
    }
}

/// The fields with these names, as text that is yet to be parsed. One that is missing is null.
fn fields<'a, const N: usize>(object: &'a RawValue, names: [&str; N]) -> [&'a RawValue; N] {
    let mut found = [RawValue::NULL; N];
    each_field(object, |name, value| {
        if let Some(place) = names.iter().position(|&wanted| wanted == name) {
            found[place] = value;
        }
    });
    found
}

fn first_items(list: &RawValue, most: usize) -> Vec<&RawValue> {
    let mut items = Vec::new();
    each_item(list, |item| items.extend((items.len() < most).then_some(item)));
    items
}

fn first_link(values: &[&RawValue], base: Option<&Url>) -> Option<Url> {
    values.iter().find_map(|value| link(&text_of(value)?, base))
}

fn text_of(value: &RawValue) -> Option<String> {
    String::deserialize(value).ok()
}

/// Text that is not blank, or the digits of a number.
fn string(value: &RawValue) -> Option<String> {
    match text_of(value) {
        Some(text) => Some(text.trim().to_owned()).filter(|text| !text.is_empty()),
        None => Number::deserialize(value).ok().map(|number| number.to_string()),
    }
}
