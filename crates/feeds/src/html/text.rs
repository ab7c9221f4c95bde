use super::tokens::{Piece, scan};

/// The most characters in the name of a feed, a folder or a category.
pub(crate) const NAME: usize = 200;

const BLOCKS: [&str; 22] = [
    "p",
    "div",
    "blockquote",
    "pre",
    "ul",
    "ol",
    "dl",
    "table",
    "figure",
    "figcaption",
    "h1",
    "h2",
    "h3",
    "h4",
    "h5",
    "h6",
    "hr",
    "section",
    "article",
    "header",
    "footer",
    "aside",
];
const LINES: [&str; 5] = ["br", "li", "tr", "dt", "dd"];
const CELLS: [&str; 2] = ["td", "th"];

/// What may stand between two words, from the least to the most.
const GAPS: [&str; 4] = ["", " ", "\n", "\n\n"];

/// The text that a browser would show, with its paragraphs and lines.
pub(crate) fn plain_text(html: &str) -> String {
    let (mut text, mut gap) = (String::with_capacity(html.len()), 0);
    scan(html, |piece| match piece {
        Piece::Text(characters) => {
            for c in characters.chars() {
                if is_gap(c) {
                    gap = gap.max(1);
                } else {
                    text.push_str(if text.is_empty() { "" } else { GAPS[gap] });
                    text.push(c);
                    gap = 0;
                }
            }
        }
        Piece::Open(tag) | Piece::Close(tag) => {
            let rank = [&CELLS[..], &LINES, &BLOCKS].iter().position(|names| names.contains(&&*tag.name));
            gap = gap.max(rank.map_or(0, |rank| rank + 1));
        }
    });
    text
}

/// The words of `text` with a space between each, if there are any. Control characters count as spaces.
pub(crate) fn one_line(text: &str) -> Option<String> {
    let words = Vec::from_iter(text.split(is_gap).filter(|word| !word.is_empty()));
    (!words.is_empty()).then(|| words.join(" "))
}

/// One line of at most `limit` characters, cut between words where the script has spaces.
pub(crate) fn short(text: &str, limit: usize) -> Option<String> {
    let line = one_line(text)?;
    let Some((end, _)) = line.char_indices().nth(limit) else { return Some(line) };
    let last = line.floor_char_boundary(end - 1);
    let cut = line[..last].rfind(' ').filter(|space| last - space < 30).unwrap_or(last);
    Some(format!("{}…", &line[..cut]))
}

fn is_gap(c: char) -> bool {
    c.is_whitespace() || c.is_control()
}
