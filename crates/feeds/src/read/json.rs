//! JSON Feed 1 and 1.1, and RSS written as JSON.
//! A field of the wrong type is passed over, so that it does not lose the feed.

use serde_json::Value;
use url::Url;

use super::draft::{Channel, Draft};
use crate::address::link;
use crate::xml::unescape;
use crate::{Body, Error};

pub(super) fn read(text: &str, address: Option<Url>) -> Result<Channel, Error> {
    let root: Value = serde_json::from_str(text).map_err(|error| Error::Malformed {
        line: error.line(),
        problem: if error.is_eof() { "the document is cut short" } else { "this is not valid JSON" }.into(),
    })?;
    let is_feed = root["version"].as_str().is_some_and(|version| version.contains("jsonfeed.org"));
    let feed = if is_feed { &root } else { &root["rss"]["channel"] };
    let items = feed["items"].as_array().or(feed["item"].as_array()).ok_or(Error::NotAFeed)?;
    let site = first_link(feed, &["home_page_url", "link"], address.as_ref());
    let base = address.clone().or_else(|| first_link(feed, &["feed_url"], None)).or_else(|| site.clone());
    Ok(Channel {
        title: string(&feed["title"]),
        site,
        address,
        language: string(&feed["language"]),
        drafts: Draft::of_each(items.iter(), |item| draft(item, base.as_ref()))?,
    })
}

fn draft(item: &Value, base: Option<&Url>) -> Draft {
    let page = first_link(item, &["url", "external_url", "link"], base);
    let html = strings(item, &["content_html", "description"]).next();
    let html = html.map(|html| Body::from_html(&html, page.as_ref().or(base)));
    let text = |name: &str| Body::from_text(item[name].as_str().unwrap_or_default());
    Draft {
        guid: strings(item, &["id", "guid"]).next(),
        link: page,
        enclosure: first_link(&item["attachments"][0], &["url"], base),
        // Titles should be plain text, but some blogs' software leaves its entities in them.
        title: string(&item["title"]).map(|title| unescape(&title).into()),
        summary: text("summary"),
        content: html.filter(|body| !body.is_empty()).unwrap_or_else(|| text("content_text")),
        picture: first_link(item, &["image", "banner_image"], base),
        categories: item["tags"].as_array().into_iter().flatten().filter_map(string).collect(),
        language: string(&item["language"]),
        dates: strings(item, &["date_published", "date_modified", "pubDate"]).collect(),
    }
}

fn strings(object: &Value, names: &[&str]) -> impl Iterator<Item = String> {
    names.iter().filter_map(|name| string(&object[name]))
}

fn first_link(object: &Value, names: &[&str], base: Option<&Url>) -> Option<Url> {
    names.iter().find_map(|name| link(object[name].as_str()?, base))
}

fn string(value: &Value) -> Option<String> {
    match value {
        Value::String(text) if !text.trim().is_empty() => Some(text.trim().into()),
        Value::Number(number) => Some(number.to_string()),
        _ => None,
    }
}
