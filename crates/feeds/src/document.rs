use std::borrow::Cow;

use encoding_rs::{Encoding, UTF_8, WINDOWS_1252};
use url::Url;

use crate::Error;

/// How far into a document its encoding may be declared.
const DECLARATION_BYTES: usize = 1024;

/// The bytes of a feed, a page or a list of feeds, with what is known about them.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Document {
    /// The content, decompressed.
    pub bytes: Vec<u8>,
    /// The encoding that the server or the user named.
    pub charset: Option<String>,
    /// Where it was found, which relative links start from.
    pub address: Option<Url>,
}

impl Document {
    /// A document of which only the content is known.
    pub fn new(bytes: impl Into<Vec<u8>>) -> Self {
        Self { bytes: bytes.into(), ..Self::default() }
    }

    /// The text, exactly or not at all.
    pub(crate) fn text(&self) -> Result<Cow<'_, str>, Error> {
        let (encoding, mark) = match Encoding::for_bom(&self.bytes) {
            Some(marked) => marked,
            None => (self.encoding()?, 0),
        };
        let text = encoding.decode_without_bom_handling_and_without_replacement(&self.bytes[mark..]);
        let text = text.ok_or_else(|| Error::WrongEncoding(encoding.name().into()))?;
        if text.trim().is_empty() { Err(Error::Empty) } else { Ok(text) }
    }

    fn encoding(&self) -> Result<&'static Encoding, Error> {
        // Converting a feed to UTF-8 tends to leave its old label behind.
        if !self.bytes.is_ascii() && str::from_utf8(&self.bytes).is_ok() {
            return Ok(UTF_8);
        }
        // Servers put UTF-8 or Latin-1 on whatever they send, so those two yield to the document's word.
        match (self.charset.as_deref().map(known), self.declared()) {
            (Some(Ok(sent)), _) if sent != UTF_8 && sent != WINDOWS_1252 => Ok(sent),
            // A declaration that could be read as ASCII is not in UTF-16, whatever it says.
            (_, Some(label)) => known(label).map(Encoding::output_encoding),
            (Some(sent), None) => sent,
            (None, None) => Ok(UTF_8),
        }
    }

    /// The label in an XML declaration or an HTML `meta` tag.
    fn declared(&self) -> Option<&str> {
        let head = self.bytes[..self.bytes.len().min(DECLARATION_BYTES)].utf8_chunks().next()?.valid();
        let (tag, name) = match head.trim_start().strip_prefix("<?xml") {
            Some(declaration) => (declaration.split('>').next()?, "encoding"),
            None => (head.split("<meta").skip(1).find(|tag| tag.contains("charset"))?, "charset"),
        };
        let value = tag.split_once(name)?.1.trim_start_matches([' ', '=', '"', '\'']);
        value.split(['"', '\'', ' ', ';', '/', '>', '?']).next().filter(|label| !label.is_empty())
    }
}

fn known(label: &str) -> Result<&'static Encoding, Error> {
    Encoding::for_label_no_replacement(label.as_bytes())
        .ok_or_else(|| Error::UnknownEncoding(label.chars().take(40).collect()))
}
