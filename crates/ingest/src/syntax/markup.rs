//! One story's XML, or SGML that closes its tags, as a flat list of elements.

use quick_xml::escape::resolve_xml_entity;
use quick_xml::events::{BytesStart, Event};

use crate::error::Place;
use crate::{Encoding, Error, Problem, limits};

/// The encoding that an XML declaration names.
pub fn declared_encoding(xml: &[u8]) -> Option<Encoding> {
    let Ok(Event::Decl(declaration)) = quick_xml::Reader::from_reader(xml).read_event() else { return None };
    declaration.encoding()?.ok()?.parse().ok()
}

pub struct Element {
    tag: BytesStart<'static>,
    /// Its own text, without that of the elements in it.
    text: String,
    /// How many elements are in it, at any depth. They come straight after it in the list.
    descendants: usize,
}

/// An element and all that is in it.
#[derive(Clone, Copy)]
pub struct Node<'a>(&'a [Element]);

impl<'a> Node<'a> {
    /// The elements with this name, from this one down.
    pub fn all(self, name: &str) -> impl Iterator<Item = Self> {
        let named =
            self.0.iter().enumerate().filter(move |(_, element)| element.tag.name().into_inner() == name);
        named.map(move |(at, element)| Self(&self.0[at..=at + element.descendants]))
    }

    pub fn first(self, name: &str) -> Option<Self> {
        self.all(name).next()
    }

    pub fn attribute(self, name: &str) -> Option<String> {
        Some(self.0.first()?.tag.try_get_attribute(name).ok()??.value.into())
    }

    /// Its own words, a space apart, without the control codes of the wire. `None` if there are none.
    pub fn text(self) -> Option<String> {
        let words = self.0.first()?.text.split(|c: char| c.is_whitespace() || c.is_control());
        Some(words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" "))
            .filter(|text| !text.is_empty())
    }
}

pub struct Document(Vec<Element>);

impl Document {
    /// Parses text that starts at `start`.
    pub fn parse(markup: &str, start: Place) -> Result<Self, Error> {
        let mut reader = quick_xml::Reader::from_str(markup);
        reader.config_mut().expand_empty_elements = true;
        reader.config_mut().allow_dangling_amp = true;
        Self::build(&mut reader).map_err(|problem| {
            let before = markup.bytes().take(reader.buffer_position() as usize);
            Place { line: start.line + before.filter(|&byte| byte == b'\n').count() as u64, ..start }
                .error(problem)
        })
    }

    pub fn root(&self) -> Node<'_> {
        Node(&self.0)
    }

    fn build(reader: &mut quick_xml::Reader<&[u8]>) -> Result<Self, Problem> {
        let mut elements: Vec<Element> = Vec::new();
        let mut open: Vec<usize> = Vec::new();
        loop {
            let mut append = |text: &str| open.last().map(|&at| elements[at].text.push_str(text));
            match reader.read_event().map_err(|error| Problem::Markup(error.to_string()))? {
                Event::Text(text) => _ = append(&text),
                Event::CData(text) => _ = append(&text),
                Event::GeneralRef(name) => {
                    let character = name.resolve_char_ref().ok().flatten().map(String::from);
                    let known = character.or_else(|| resolve_xml_entity(&name).map(String::from));
                    append(&known.unwrap_or_else(|| format!("&{};", &*name)));
                }
                Event::Start(_) if open.len() == limits::NESTING => return Err(Problem::TooDeep),
                Event::Start(_) if elements.len() == limits::COLUMNS => return Err(Problem::TooWide),
                Event::Start(tag) => {
                    open.push(elements.len());
                    elements.push(Element { tag: tag.into_owned(), text: String::new(), descendants: 0 });
                }
                Event::End(_) => {
                    if let Some(at) = open.pop() {
                        elements[at].descendants = elements.len() - at - 1;
                    }
                }
                Event::Eof if open.is_empty() => return Ok(Self(elements)),
                Event::Eof => return Err(Problem::Markup("the file ends in the middle of a story".into())),
                _ => {}
            }
        }
    }
}
