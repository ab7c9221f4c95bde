use url::Url;

use super::tokens::{Piece, attribute, scan};
use crate::address::link;

const FEED_TYPES: [&str; 4] =
    ["application/rss+xml", "application/atom+xml", "application/feed+json", "application/rdf+xml"];

const FEED_LINKS: usize = 100;

/// How the addresses of feeds end, for pages that only link to theirs in the text.
const FEED_ENDINGS: [&str; 8] =
    ["/feed", "/rss", "/atom", ".rss", ".atom", "feed.xml", "rss.xml", "atom.xml"];

/// The addresses at which a page says or suggests that its feeds are, the likeliest first.
pub(crate) fn feed_links(page: &str, address: &Url) -> Vec<Url> {
    let (mut base, mut declared, mut suggested) = (address.clone(), Vec::new(), Vec::new());
    scan(page, |piece| {
        let Piece::Open(tag) = piece else { return };
        let Some(target) = attribute(tag, "href").and_then(|href| link(href, Some(&base))) else { return };
        if declared.len() + suggested.len() >= FEED_LINKS {
            return;
        }
        let kind = attribute(tag, "type").unwrap_or_default().to_lowercase();
        let path = target.path().trim_end_matches('/');
        match &*tag.name {
            "base" => base = target,
            "link" if FEED_TYPES.iter().any(|known| kind.starts_with(known)) => declared.push(target),
            "a" | "link" if FEED_ENDINGS.iter().any(|end| path.ends_with(end)) => suggested.push(target),
            _ => {}
        }
    });
    declared.sort_by_key(|feed| feed.path().contains("comments"));
    declared.append(&mut suggested);
    declared
}

/// The first picture that is not declared to be an icon or a tracking pixel.
pub(crate) fn first_picture(html: &str) -> Option<Url> {
    let mut picture = None;
    scan(html, |piece| {
        let Piece::Open(tag) = piece else { return };
        let is_small =
            |side| attribute(tag, side).is_some_and(|size| size.parse().is_ok_and(|n: u32| n < 50));
        if picture.is_none() && &*tag.name == "img" && !is_small("width") && !is_small("height") {
            picture = attribute(tag, "src").and_then(|source| link(source, None));
        }
    });
    picture
}
