//! Building a tree from HTML can take time and memory out of all proportion to its length.

use std::collections::HashMap;

use html5ever::tokenizer::Tag;
use url::Url;

use super::tokens::{Piece, attribute, scan};

/// A tree takes up to eighty times the bytes of its markup.
const BYTES: usize = 3 << 20;

/// Time grows with the square of the depth.
const DEPTH: usize = 400;

/// The bytes that a tree may add to the markup: this many times its length, and this many besides.
const GROWTH: usize = 10;
const FREE_GROWTH_BYTES: usize = 4096;

/// Elements that need no end tag, and so do not nest.
const SELF_ENDING: [&str; 17] = [
    "br", "hr", "img", "wbr", "meta", "link", "input", "source", "col", "p", "li", "dd", "dt", "tr", "td",
    "th", "option",
];

/// Only SVG's shapes really close themselves, and pages have them by the hundred.
const SHAPES: [&str; 4] = ["path", "use", "rect", "circle"];

/// Elements that are copied into each later paragraph until they are closed.
const FORMATTING: [&str; 14] =
    ["a", "b", "big", "code", "em", "font", "i", "nobr", "s", "small", "strike", "strong", "tt", "u"];

/// Whether `html` is fit to make a tree of, with its relative links starting from `base`.
pub(super) fn is_affordable(html: &str, base: Option<&Url>) -> bool {
    if html.len() > BYTES {
        return false;
    }
    let (mut open, mut depth, mut deepest) = (HashMap::<_, Vec<usize>>::new(), 0, 0);
    let (mut copied, mut growth) = (0, 0_usize);
    let is_whole = scan(html, |piece| match piece {
        Piece::Open(tag) => {
            let is_relative = |name| attribute(tag, name).is_some_and(|link| !link.contains("://"));
            let rebased = base.filter(|_| is_relative("href") || is_relative("src"));
            let added = rebased.map_or(0, |base| base.as_str().len());
            growth = growth.saturating_add(copied + added);
            if nests(tag) {
                let size = if FORMATTING.contains(&&*tag.name) { bytes(tag) + added } else { 0 };
                open.entry(tag.name.clone()).or_default().push(size);
                (copied, depth) = (copied + size, depth + 1);
                deepest = depth.max(deepest);
            }
        }
        Piece::Close(tag) => match open.get_mut(&tag.name).and_then(Vec::pop) {
            Some(size) if size > 0 => (copied, depth) = (copied - size, depth - 1),
            closed => (growth, depth) = (growth.saturating_add(copied), depth - closed.map_or(0, |_| 1)),
        },
        Piece::Text(_) => {}
    });
    is_whole && deepest <= DEPTH && growth <= GROWTH * html.len() + FREE_GROWTH_BYTES
}

fn nests(tag: &Tag) -> bool {
    !(SELF_ENDING.contains(&&*tag.name) || tag.self_closing && SHAPES.contains(&&*tag.name))
}

/// About what a copy of the element takes.
fn bytes(tag: &Tag) -> usize {
    16 + tag.attrs.iter().map(|attribute| attribute.name.local.len() + attribute.value.len()).sum::<usize>()
}
