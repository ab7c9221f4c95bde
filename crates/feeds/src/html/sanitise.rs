use std::collections::{HashMap, HashSet};

use ammonia::{Builder, UrlRelative};
use url::Url;

use super::cost::{Parsing, is_affordable};
use super::plain_text;

const TAGS: &str = "a abbr b blockquote br caption cite code dd del div dl dt em figcaption figure h1 h2 h3 h4 \
    h5 h6 hr i img ins kbd li mark ol p pre q rp rt ruby s small strong sub sup table tbody td tfoot th thead \
    tr u ul";

const ATTRIBUTES: [(&str, &[&str]); 5] = [
    ("a", &["href"]),
    ("img", &["src", "alt", "width", "height"]),
    ("ol", &["start"]),
    ("td", &["colspan", "rowspan"]),
    ("th", &["colspan", "rowspan"]),
];

/// Keeps the markup of prose, with links and pictures only where they are http(s), and drops the rest.
///
/// Relative addresses start from `base`, and are dropped without one.
pub fn sanitise(html: &str, base: Option<&Url>) -> String {
    if !is_affordable(html, base, Parsing::Fragment) {
        return html_escape::encode_text(&plain_text(html)).into_owned();
    }
    Builder::empty()
        .tags(TAGS.split(' ').collect())
        .clean_content_tags(HashSet::from(["script", "style", "iframe", "title"]))
        .generic_attributes(HashSet::from(["lang", "dir", "title"]))
        .tag_attributes(HashMap::from(ATTRIBUTES.map(|(tag, names)| (tag, names.iter().copied().collect()))))
        .url_schemes(HashSet::from(["http", "https"]))
        .url_relative(base.cloned().map_or(UrlRelative::Deny, UrlRelative::RewriteWithBase))
        .link_rel(Some("noopener noreferrer nofollow"))
        .clean(html)
        .to_string()
}
