//! XML as sites really write it. Stray `&` and `<`, HTML's entities and unclosed tags are repaired.
//! A document's own entities are never expanded.

use std::collections::HashMap;

use newsvane_records::Labels;
use quick_xml::Reader;
use quick_xml::events::{BytesStart, Event};

use super::{Element, Node, VOID, unescape};
use crate::Error;

/// The deepest nesting, which bounds the recursion of whatever walks the tree.
const DEPTH: usize = 200;

/// The most elements, each of which takes far more memory than its few bytes in the document.
const ELEMENTS: usize = 1_000_000;

/// The usual prefixes of namespaces, which a document is free to call otherwise.
const PREFIXES: [(&str, &str); 6] = [
    ("www.w3.org/2005/Atom", ""),
    ("www.w3.org/1999/xhtml", ""),
    ("purl.org/rss/1.0", ""),
    ("purl.org/rss/1.0/modules/content", "content:"),
    ("purl.org/dc/elements/1.1", "dc:"),
    ("search.yahoo.com/mrss", "media:"),
];

impl Element {
    /// The root of a document, if it has one of these names.
    pub fn parse(source: &str, roots: &[&str]) -> Result<Option<Self>, Error> {
        let (mut tree, mut offset, mut elements) = (Tree::default(), 0, 0);
        let mut reader = tolerant_reader(source);
        loop {
            let at = offset + reader.buffer_position() as usize;
            let malformed = |problem: &str| Error::Malformed {
                line: source.as_bytes()[..at].iter().filter(|&&byte| byte == b'\n').count() + 1,
                problem: problem.into(),
            };
            if starts_with_stray_bracket(source.get(at..).unwrap_or_default()) {
                tree.add_text("<");
                offset = at + 1;
                reader = tolerant_reader(&source[offset..]);
                continue;
            }
            let (start, is_empty) = match reader.read_event() {
                Ok(Event::Start(start)) => (start, false),
                Ok(Event::Empty(start)) => (start, true),
                Ok(Event::Eof) | Err(_) if tree.open.is_empty() => return Ok(None),
                Ok(Event::Eof) => return Err(malformed("the document is cut short")),
                Err(error) => return Err(malformed(&error.to_string())),
                Ok(event) => match tree.take(event) {
                    Some(root) => return Ok(Some(root)),
                    None => continue,
                },
            };
            let element = tree.element(&start);
            if tree.open.is_empty() && !roots.contains(&element.name.as_str()) {
                // A script's warnings may come before the root, but a web page is not a feed.
                if element.name == "html" {
                    return Ok(None);
                }
                continue;
            }
            if tree.open.len() == DEPTH {
                return Err(malformed(&format!("elements are nested more than {DEPTH} deep")));
            }
            elements += 1;
            if elements > ELEMENTS {
                return Err(malformed(&format!("there are more than the limit of {ELEMENTS} elements")));
            }
            let is_empty = is_empty || VOID.contains(&element.name.as_str());
            tree.open.push(element);
            if is_empty && let Some(root) = tree.close(tree.open.len() - 1) {
                return Ok(Some(root));
            }
        }
    }
}

#[derive(Default)]
struct Tree {
    open: Vec<Element>,
    prefixes: HashMap<String, &'static str>,
}

impl Tree {
    fn element(&mut self, start: &BytesStart) -> Element {
        let mut attributes = Labels::default();
        for attribute in start.html_attributes().with_checks(false).flatten() {
            let (name, value) = (attribute.key.0.to_lowercase(), unescape(&attribute.value));
            let namespace = value.split_once("://").map(|(_, rest)| rest.trim_end_matches('/'));
            if let Some(prefix) = name.strip_prefix("xmlns:")
                && let Some((_, usual)) = PREFIXES.iter().find(|(known, _)| Some(*known) == namespace)
            {
                self.prefixes.insert(prefix.into(), usual);
            }
            attributes.push(&name);
            attributes.push(&value);
        }
        Element { name: self.name(start.name().0), attributes, nodes: Vec::new() }
    }

    fn name(&self, written: &str) -> String {
        let name = written.trim().to_lowercase();
        let usual =
            name.split_once(':').and_then(|(prefix, local)| Some([self.prefixes.get(prefix)?, local]));
        usual.map(|parts| parts.concat()).unwrap_or(name)
    }

    /// Takes anything but a start, and gives the root once that has ended.
    fn take(&mut self, event: Event) -> Option<Element> {
        match event {
            Event::Text(text) => self.add_text(&unescape(&text)),
            Event::GeneralRef(name) => self.add_text(&unescape(&format!("&{};", &*name))),
            Event::CData(text) => self.add_text(&text),
            Event::End(end) => {
                let name = self.name(end.name().0);
                return self.close(self.open.iter().rposition(|element| element.name == name)?);
            }
            _ => {}
        }
        None
    }

    fn add_text(&mut self, text: &str) {
        let Some(parent) = self.open.last_mut() else { return };
        match parent.nodes.last_mut() {
            Some(Node::Text(earlier)) => earlier.push_str(text),
            _ => parent.nodes.push(Node::Text(text.into())),
        }
    }

    /// Ends the element at this depth with any left open inside it, and gives it if it is the root.
    fn close(&mut self, depth: usize) -> Option<Element> {
        while self.open.len() > depth {
            let mut element = self.open.pop()?;
            element.nodes.shrink_to_fit();
            let Some(parent) = self.open.last_mut() else { return Some(element) };
            parent.nodes.push(Node::Element(element));
        }
        None
    }
}

fn tolerant_reader(source: &str) -> Reader<&[u8]> {
    let mut reader = Reader::from_str(source);
    let config = reader.config_mut();
    (config.allow_dangling_amp, config.allow_unmatched_ends, config.check_end_names) = (true, true, false);
    reader
}

fn starts_with_stray_bracket(text: &str) -> bool {
    let opens_markup = |c: char| c.is_ascii_alphabetic() || "/!?_".contains(c);
    text.strip_prefix('<').is_some_and(|rest| !rest.starts_with(opens_markup))
}
