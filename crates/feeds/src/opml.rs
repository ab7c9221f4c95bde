//! Lists of feeds, as feed readers exchange them.

use std::collections::{BTreeMap, HashSet};

use html_escape::encode_double_quoted_attribute;
use serde::{Deserialize, Serialize};
use url::Url;

use crate::html::{NAME, one_line, short};
use crate::xml::Element;
use crate::{Document, Error, web_address};

/// Joins the names of nested folders.
const SEPARATOR: &str = " / ";

/// A feed that someone follows.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Subscription {
    /// The feed's own address.
    pub address: Url,
    /// What to call it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub title: Option<String>,
    /// Where it is filed. A folder within another is `Outer / Inner`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub folder: Option<String>,
}

/// What an OPML file holds.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct List {
    /// Its feeds, each under the first folder that has it.
    pub subscriptions: Vec<Subscription>,
    /// The addresses that are not of the web.
    pub skipped: Vec<String>,
}

/// Reads an OPML file.
pub fn read(document: &Document) -> Result<List, Error> {
    let root = Element::parse(&document.text()?, &["opml"])?.ok_or(Error::NotOpml)?;
    let (mut list, mut seen) = (List::default(), HashSet::new());
    collect(&root, None, &mut list);
    list.subscriptions.retain(|subscription| seen.insert(subscription.address.clone()));
    Ok(list)
}

fn collect(parent: &Element, folder: Option<&str>, list: &mut List) {
    for outline in parent.all(&["body", "outline"]) {
        let name = ["text", "title"].iter().find_map(|name| short(outline.attribute(name)?, NAME));
        let Some(written) = outline.attribute("xmlurl") else {
            let path = Vec::from_iter(folder.into_iter().chain(name.as_deref())).join(SEPARATOR);
            collect(outline, short(&path, NAME).as_deref(), list);
            continue;
        };
        match web_address(written) {
            Ok(address) => {
                list.subscriptions.push(Subscription {
                    address,
                    title: name,
                    folder: folder.map(Into::into),
                });
            }
            Err(_) => list.skipped.push(written.into()),
        }
        collect(outline, folder, list);
    }
}

/// Writes an OPML file, with one level of folders, as most feed readers have no more.
pub fn write<'a>(subscriptions: impl IntoIterator<Item = &'a Subscription>) -> String {
    let quoted =
        |text: &str| encode_double_quoted_attribute(&one_line(text).unwrap_or_default()).into_owned();
    let mut folders = BTreeMap::<_, String>::new();
    for Subscription { address, title, folder } in subscriptions {
        let indent = if folder.is_some() { "      " } else { "    " };
        let name = quoted(title.as_deref().or(address.host_str()).unwrap_or_default());
        let address = encode_double_quoted_attribute(address.as_str());
        *folders.entry(folder.as_deref().map(quoted)).or_default() += &format!(
            "{indent}<outline type=\"rss\" text=\"{name}\" title=\"{name}\" xmlUrl=\"{address}\"/>\n"
        );
    }
    let body = String::from_iter(folders.into_iter().map(|(folder, feeds)| match folder {
        Some(name) => format!("    <outline text=\"{name}\" title=\"{name}\">\n{feeds}    </outline>\n"),
        None => feeds,
    }));
    format!(
        "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<opml version=\"2.0\">\n  \
         <head><title>newsvane</title></head>\n  <body>\n{body}  </body>\n</opml>\n"
    )
}
