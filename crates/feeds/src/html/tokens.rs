//! HTML as a stream of tags and text, with no tree.

use std::cell::{Cell, RefCell};

use html5ever::TokenizerResult;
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

/// Hands over the tags and the readable text, in order. It gives up at a tag of absurd size.
pub(super) fn scan(html: &str, take: impl FnMut(Piece)) {
    tokenize(html, Sink { take: RefCell::new(take), is_unread: Cell::new(false) }, |_| true);
}

/// Gives tokens to `sink` while it `may_go_on` and no tag is of absurd size. Says whether that held to the end.
pub(super) fn tokenize<S: TokenSink>(html: &str, sink: S, may_go_on: impl Fn(&S) -> bool) -> bool {
    let tokenizer = Tokenizer::new(Guard { sink, may_go_on, separators: Cell::new(0) }, Default::default());
    let (guard, input, mut rest) = (&tokenizer.sink, BufferQueue::default(), html);
    while !rest.is_empty() {
        let chunk;
        (chunk, rest) = rest.split_at(rest.floor_char_boundary(CHUNK_BYTES));
        let separators = chunk.bytes().filter(|byte| byte.is_ascii_whitespace() || b"\"'/".contains(byte));
        guard.separators.update(|earlier| earlier + separators.count());
        if guard.separators.get() > SEPARATORS || !guard.is_open() {
            return false;
        }
        input.push_back(chunk.into());
        // It pauses for each script to be run.
        while !matches!(tokenizer.feed(&input), TokenizerResult::Done) {}
    }
    tokenizer.end();
    guard.is_open()
}

pub(super) fn attribute<'a>(tag: &'a Tag, name: &str) -> Option<&'a str> {
    tag.attrs.iter().find(|attribute| &*attribute.name.local == name).map(|attribute| &*attribute.value)
}

struct Guard<S, F> {
    sink: S,
    may_go_on: F,
    /// Those of the characters fed since the last token that could end an attribute.
    separators: Cell<usize>,
}

impl<S, F: Fn(&S) -> bool> Guard<S, F> {
    fn is_open(&self) -> bool {
        (self.may_go_on)(&self.sink)
    }
}

impl<S: TokenSink, F: Fn(&S) -> bool> TokenSink for Guard<S, F> {
    type Handle = S::Handle;

    fn process_token(&self, token: Token, line: u64) -> TokenSinkResult<S::Handle> {
        if !matches!(token, Token::ParseError(_)) {
            self.separators.set(0);
        }
        if self.is_open() { self.sink.process_token(token, line) } else { TokenSinkResult::Continue }
    }

    fn adjusted_current_node_present_but_not_in_html_namespace(&self) -> bool {
        self.sink.adjusted_current_node_present_but_not_in_html_namespace()
    }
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
