//! HTML as a stream of tags and text, with no tree.

use std::cell::{Cell, RefCell};

use html5ever::tokenizer::states::RawKind;
use html5ever::tokenizer::{BufferQueue, StartTag, Tag, Token, TokenSink, TokenSinkResult, Tokenizer};

const CHUNK_BYTES: usize = 4096;

/// About the most attributes in a tag, as the tokenizer's time grows with the square of their number.
const SEPARATORS: usize = 8192;

/// Elements whose content is not for reading.
const UNREAD: [&str; 4] = ["script", "style", "iframe", "title"];

pub(super) enum Piece<'a> {
    Text(&'a str),
    Open(&'a Tag),
    Close(&'a Tag),
}

/// Hands over the tags and the readable text, in order. It gives up, and says so, at a tag of absurd size.
pub(super) fn scan(html: &str, take: impl FnMut(Piece)) -> bool {
    let sink = Sink { take: RefCell::new(take), is_unread: Cell::new(false), separators: Cell::new(0) };
    let (tokenizer, input, mut rest) =
        (Tokenizer::new(sink, Default::default()), BufferQueue::default(), html);
    while !rest.is_empty() {
        let chunk;
        (chunk, rest) = rest.split_at(rest.floor_char_boundary(CHUNK_BYTES));
        let separators = chunk.bytes().filter(|byte| byte.is_ascii_whitespace() || b"\"'/".contains(byte));
        tokenizer.sink.separators.update(|earlier| earlier + separators.count());
        if tokenizer.sink.separators.get() > SEPARATORS {
            return false;
        }
        input.push_back(chunk.into());
        // Feeding stops early only at the sink's request.
        let _ = tokenizer.feed(&input);
    }
    tokenizer.end();
    true
}

pub(super) fn attribute<'a>(tag: &'a Tag, name: &str) -> Option<&'a str> {
    tag.attrs.iter().find(|attribute| &*attribute.name.local == name).map(|attribute| &*attribute.value)
}

struct Sink<F> {
    take: RefCell<F>,
    is_unread: Cell<bool>,
    /// Those of the characters fed since the last token that could end an attribute.
    separators: Cell<usize>,
}

impl<F: FnMut(Piece)> TokenSink for Sink<F> {
    type Handle = ();

    fn process_token(&self, token: Token, _line: u64) -> TokenSinkResult<()> {
        let mut take = self.take.borrow_mut();
        if !matches!(token, Token::ParseError(_)) {
            self.separators.set(0);
        }
        match token {
            Token::CharacterTokens(text) if !self.is_unread.get() => take(Piece::Text(&text)),
            Token::TagToken(tag) => {
                let opens = tag.kind == StartTag;
                take(if opens { Piece::Open(&tag) } else { Piece::Close(&tag) });
                self.is_unread.set(opens && !tag.self_closing && UNREAD.contains(&&*tag.name));
                if self.is_unread.get() {
                    return TokenSinkResult::RawData(RawKind::Rawtext);
                }
            }
            _ => {}
        }
        TokenSinkResult::Continue
    }
}
