//! HTML as a stream, which takes time in proportion to its length. Building a tree need not.

use std::cell::{Cell, RefCell};
use std::collections::HashMap;

use html5ever::tokenizer::states::RawKind;
use html5ever::tokenizer::{BufferQueue, StartTag, Tag, Token, TokenSink, TokenSinkResult, Tokenizer};

/// The deepest nesting that is made into a tree.
const DEPTH: usize = 400;

/// Elements whose content is not for reading.
const UNREAD: [&str; 4] = ["script", "style", "iframe", "title"];

/// Elements that need no end tag, and so do not nest.
const SELF_ENDING: [&str; 17] = [
    "br", "hr", "img", "wbr", "meta", "link", "input", "source", "col", "p", "li", "dd", "dt", "tr", "td",
    "th", "option",
];

pub(super) enum Piece<'a> {
    Text(&'a str),
    Open(&'a Tag),
    Close(&'a Tag),
}

/// Hands over the tags and the readable text, in order.
pub(super) fn scan(html: &str, take: impl FnMut(Piece)) {
    let input = BufferQueue::default();
    input.push_back(html.into());
    let sink = Sink { take: RefCell::new(take), is_unread: Cell::new(false) };
    let tokenizer = Tokenizer::new(sink, Default::default());
    // Feeding stops early only at the sink's request.
    let _ = tokenizer.feed(&input);
    tokenizer.end();
}

pub(super) fn attribute<'a>(tag: &'a Tag, name: &str) -> Option<&'a str> {
    tag.attrs.iter().find(|attribute| &*attribute.name.local == name).map(|attribute| &*attribute.value)
}

/// Whether a tree would be too costly, as its time grows with the square of the depth.
pub(super) fn is_too_deep(html: &str) -> bool {
    let (mut open, mut depth, mut deepest) = (HashMap::<_, usize>::new(), 0, 0);
    scan(html, |piece| match piece {
        // Only SVG's shapes really close themselves, and pages have them by the hundred.
        Piece::Open(tag) if tag.self_closing && ["path", "use", "rect", "circle"].contains(&&*tag.name) => {}
        Piece::Open(tag) if !SELF_ENDING.contains(&&*tag.name) => {
            *open.entry(tag.name.clone()).or_default() += 1;
            depth += 1;
            deepest = depth.max(deepest);
        }
        Piece::Close(tag) => {
            if let Some(count) = open.get_mut(&tag.name).filter(|count| **count > 0) {
                (*count, depth) = (*count - 1, depth - 1);
            }
        }
        _ => {}
    });
    deepest > DEPTH
}

struct Sink<F> {
    take: RefCell<F>,
    is_unread: Cell<bool>,
}

impl<F: FnMut(Piece)> TokenSink for Sink<F> {
    type Handle = ();

    fn process_token(&self, token: Token, _line: u64) -> TokenSinkResult<()> {
        let mut take = self.take.borrow_mut();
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
