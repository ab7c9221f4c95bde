//! A tree of XML elements, and the text in them.

mod parse;

use std::borrow::Cow;

use html_escape::{decode_html_entities_to_string, encode_double_quoted_attribute, encode_text};
use newsvane_records::Labels;

/// HTML's elements that are never closed, and that no feed has for its own.
const VOID: [&str; 4] = ["br", "hr", "img", "wbr"];

/// An element. Its names are in lower case, with their usual prefixes.
#[derive(Default)]
pub(crate) struct Element {
    pub name: String,
    /// Names and values by turns.
    attributes: Labels,
    nodes: Vec<Node>,
}

enum Node {
    Text(String),
    Element(Element),
}

impl Element {
    pub fn attribute(&self, name: &str) -> Option<&str> {
        let (_, value) = self.attributes().find(|&(key, _)| key == name)?;
        Some(value.trim()).filter(|value| !value.is_empty())
    }

    fn attributes(&self) -> impl Iterator<Item = (&str, &str)> {
        let mut texts = self.attributes.iter();
        std::iter::from_fn(move || texts.next().zip(texts.next()))
    }

    fn children(&self) -> impl Iterator<Item = &Self> {
        self.nodes.iter().filter_map(|node| match node {
            Node::Element(child) => Some(child),
            Node::Text(_) => None,
        })
    }

    /// The children with any of these names, in the order of the names.
    pub fn all<'a>(&'a self, names: &'a [&str]) -> impl Iterator<Item = &'a Self> {
        names.iter().flat_map(|name| self.children().filter(move |child| child.name == *name))
    }

    /// The first text in a child with one of these names.
    pub fn text_of(&self, names: &[&str]) -> Option<String> {
        self.all(names).map(Self::text).find(|text| !text.is_empty())
    }

    /// The content, with any tags as they were written.
    pub fn text(&self) -> String {
        let mut text = String::new();
        self.write(&mut text, false);
        text.trim().into()
    }

    /// The content as HTML, where its elements are the markup and its text is only text.
    pub fn xhtml(&self) -> String {
        let mut html = String::new();
        self.write(&mut html, true);
        html
    }

    fn write(&self, out: &mut String, escape: bool) {
        for node in &self.nodes {
            match node {
                Node::Text(text) if escape => out.push_str(&encode_text(text)),
                Node::Text(text) => out.push_str(text),
                Node::Element(child) => {
                    out.extend(["<", &child.name]);
                    for (name, value) in child.attributes() {
                        out.extend([" ", name, "=\"", &encode_double_quoted_attribute(value), "\""]);
                    }
                    out.push('>');
                    if !VOID.contains(&child.name.as_str()) {
                        child.write(out, escape);
                        out.extend(["</", &child.name, ">"]);
                    }
                }
            }
        }
    }
}

/// Replaces the references of XML and HTML, and leaves any other `&` as it is.
pub(crate) fn unescape(text: &str) -> Cow<'_, str> {
    if !text.contains('&') {
        return text.into();
    }
    let (mut plain, mut rest) = (String::with_capacity(text.len()), text);
    // One reference at a time, or a stray `&` would hide the next.
    while let Some((next, _)) = rest.match_indices('&').find(|&(at, _)| at > 0) {
        decode_html_entities_to_string(&rest[..next], &mut plain);
        rest = &rest[next..];
    }
    decode_html_entities_to_string(rest, &mut plain);
    plain.into()
}
