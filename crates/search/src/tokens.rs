//! Hands analysed text to tantivy, which takes terms only from a tokenizer.
//!
//! Analysis is done beforehand, where a panic can be laid to one article. Its terms travel as hexadecimal
//! digits, with a space for each step to the next position. That takes a seventh of the memory of tantivy's
//! own pre-tokenized text, which counts while documents queue for the writer.

use std::fmt::Write;

use newsvane_text::{SearchTerm, Term};
use tantivy::tokenizer::{Token, TokenStream, Tokenizer};

const TERM_DIGITS: usize = 8;

/// How a term is spelt in the index.
pub(crate) fn spell(term: Term) -> String {
    encode(&[SearchTerm { term, position: 0 }])
}

/// The terms must be in order of position.
pub(crate) fn encode(terms: &[SearchTerm]) -> String {
    let mut encoded = String::with_capacity(terms.len() * (TERM_DIGITS + 1));
    let mut reached = 0;
    for &SearchTerm { term, position } in terms {
        encoded.extend((reached..position).map(|_| ' '));
        reached = position;
        write!(encoded, "{:0TERM_DIGITS$x}", term.bits()).expect("a string takes any text");
    }
    encoded
}

/// Reads what [`encode`] wrote.
#[derive(Clone)]
pub(crate) struct Decoder;

impl Decoder {
    pub const NAME: &str = "encoded";
}

pub(crate) struct Decoding<'a> {
    rest: &'a str,
    token: Token,
}

impl Tokenizer for Decoder {
    type TokenStream<'a> = Decoding<'a>;

    fn token_stream<'a>(&'a mut self, encoded: &'a str) -> Decoding<'a> {
        Decoding { rest: encoded, token: Token { position: 0, ..Token::default() } }
    }
}

impl TokenStream for Decoding<'_> {
    fn advance(&mut self) -> bool {
        let trimmed = self.rest.trim_ascii_start();
        let Some((term, rest)) = trimmed.split_at_checked(TERM_DIGITS) else { return false };
        self.token.position += self.rest.len() - trimmed.len();
        term.clone_into(&mut self.token.text);
        self.rest = rest;
        true
    }

    fn token(&self) -> &Token {
        &self.token
    }

    fn token_mut(&mut self) -> &mut Token {
        &mut self.token
    }
}
