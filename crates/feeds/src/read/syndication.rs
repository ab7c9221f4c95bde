//! RSS of every version, and Atom. Real feeds borrow each other's elements, so one reader takes both.

use url::Url;

use super::draft::{Channel, Draft};
use crate::address::link;
use crate::html::{one_line, plain_text};
use crate::xml::{Element, unescape};
use crate::{Body, Error};

const DATES: [&str; 7] = ["pubdate", "published", "issued", "dc:date", "updated", "modified", "created"];

/// Signs that a title of no declared type is HTML. Any other `<` is part of it, as in `Vec<T>`.
const TITLE_MARKUP: [&str; 11] = [
    "</a>",
    "</b>",
    "</i>",
    "</em>",
    "</strong>",
    "</span>",
    "</code>",
    "</font>",
    "</sup>",
    "</sub>",
    "</p>",
];

pub(super) fn read(text: &str, address: Option<Url>) -> Result<Channel, Error> {
    let root = Element::parse(text, &["rss", "rdf:rdf", "feed", "entry"])?.ok_or(Error::NotAFeed)?;
    let inner = root.all(&["channel"]).next();
    if root.name == "rdf:rdf" && inner.is_none() {
        return Err(Error::NotAFeed);
    }
    let (channel, is_lone_entry) = (inner.unwrap_or(&root), root.name == "entry");
    let base = rebased(channel, rebased(&root, address.clone()));
    let own = channel.all(&["link"]).find(|element| element.attribute("rel") == Some("self"));
    let base = base.or_else(|| link(own?.attribute("href")?, None));
    let site = page_link(channel, base.as_ref()).filter(|_| !is_lone_entry);
    let base = base.or_else(|| site.clone());
    // RSS 1.0 has its items beside the channel.
    let items = inner.into_iter().chain([&root]).flat_map(|parent| parent.all(&["item", "entry"]));
    let items = items.chain(is_lone_entry.then_some(&root));
    Ok(Channel {
        title: title(channel).filter(|_| !is_lone_entry),
        site,
        address,
        language: language(channel).or_else(|| language(&root)),
        drafts: Draft::of_each(text, items, |item| draft(item, base.as_ref()))?,
    })
}

fn draft(item: &Element, base: Option<&Url>) -> Draft {
    let base = rebased(item, base.cloned());
    let guid = item.text_of(&["guid", "id"]).or_else(|| item.attribute("rdf:about").map(Into::into));
    let permalink = || {
        let guid = item.all(&["guid", "id"]).next()?;
        link(&guid.text(), None).filter(|_| guid.attribute("ispermalink") != Some("false"))
    };
    let page = page_link(item, base.as_ref()).or_else(permalink);
    // Without `xml:base`, a relative link in the text means what it does on the article's page.
    let text_base =
        if item.attribute("xml:base").is_some() { &base } else { &page }.as_ref().or(base.as_ref());
    let parts = Vec::from_iter([item].into_iter().chain(item.all(&["media:group", "media:content"])));
    let first_body = |names| {
        let mut bodies =
            parts.iter().flat_map(|part| part.all(names)).map(|element| body(element, text_base));
        bodies.find(|body| !body.is_empty()).unwrap_or_default()
    };
    let categories = item.all(&["category", "dc:subject"]).map(|category| {
        let named = category.attribute("label").or(category.attribute("term"));
        named.map_or_else(|| unescape(&category.text()).into(), String::from)
    });
    Draft {
        guid,
        enclosure: enclosures(item).find_map(|file| target(file, base.as_ref())),
        title: parts.iter().find_map(|part| title(part)),
        summary: first_body(&[
            "description",
            "summary",
            "dc:description",
            "itunes:summary",
            "media:description",
        ]),
        content: first_body(&["content:encoded", "content", "body", "yandex:full-text"]),
        picture: picture(&parts, base.as_ref()),
        categories: categories.collect(),
        language: language(item).or_else(|| item.all(&["content"]).find_map(language)),
        dates: item.all(&DATES).map(Element::text).collect(),
        link: page,
    }
}

fn rebased(element: &Element, base: Option<Url>) -> Option<Url> {
    element.attribute("xml:base").and_then(|written| link(written, base.as_ref())).or(base)
}

fn language(element: &Element) -> Option<String> {
    element.text_of(&["language", "dc:language"]).or_else(|| element.attribute("xml:lang").map(Into::into))
}

fn title(parent: &Element) -> Option<String> {
    parent.all(&["title", "dc:title", "media:title"]).find_map(|title| {
        let text = title.text();
        one_line(&match title.attribute("type") {
            Some(_) => body(title, None).text,
            None if TITLE_MARKUP.iter().any(|sign| text.contains(sign)) => plain_text(&text),
            // Many sites escape their titles twice.
            None => unescape(&text).into(),
        })
    })
}

fn body(element: &Element, base: Option<&Url>) -> Body {
    let base = rebased(element, base.cloned());
    match element.attribute("type").unwrap_or_default() {
        "xhtml" | "application/xhtml+xml" => Body::from_html(&element.xhtml(), base.as_ref()),
        "text" | "plain" | "text/plain" => Body::from_text(&element.text()),
        // Any other media type is a file in Base64.
        kind if kind.contains('/') && !kind.starts_with("text/") => Body::default(),
        // Atom's default is plain text, but HTML is often sent as that.
        "" if matches!(&*element.name, "summary" | "content") && !looks_like_html(&element.text()) => {
            Body::from_text(&unescape(&element.text()))
        }
        _ => Body::from_html(&element.text(), base.as_ref()),
    }
}

fn looks_like_html(text: &str) -> bool {
    ["</", "/>", "<br>", "<p>", "<img "].iter().any(|sign| text.contains(sign))
}

/// The link to the web page of a feed or an entry.
fn page_link(parent: &Element, base: Option<&Url>) -> Option<Url> {
    let is_alternate = |element: &&Element| element.attribute("rel").is_none_or(|rel| rel == "alternate");
    let mut links = Vec::from_iter(parent.all(&["feedburner:origlink", "link"]).filter(is_alternate));
    links.sort_by_key(|element| element.attribute("type").is_some_and(|kind| !kind.contains("html")));
    links.into_iter().find_map(|element| target(element, base))
}

fn target(element: &Element, base: Option<&Url>) -> Option<Url> {
    let written = element.attribute("href").or(element.attribute("url"));
    link(&written.map_or_else(|| element.text(), Into::into), base)
}

fn enclosures(item: &Element) -> impl Iterator<Item = &Element> {
    let links = item.all(&["link"]).filter(|element| element.attribute("rel") == Some("enclosure"));
    item.all(&["enclosure", "media:content"]).chain(links)
}

fn picture(parts: &[&Element], base: Option<&Url>) -> Option<Url> {
    let is_picture = |file: &&Element| match file.attribute("type").or(file.attribute("medium")) {
        Some(kind) => kind.starts_with("image"),
        None => target(file, base).is_some_and(|url| {
            [".jpg", ".jpeg", ".png", ".webp"].iter().any(|end| url.path().ends_with(end))
        }),
    };
    let thumbnails = parts.iter().flat_map(|part| part.all(&["media:thumbnail", "itunes:image"]));
    let mut pictures = parts.iter().flat_map(|part| enclosures(part)).filter(is_picture).chain(thumbnails);
    pictures.find_map(|element| target(element, base))
}
