//! Bounds on the texts that lists repeat. The store has them whole.

/// In characters, each far past what a page can show.
pub(crate) const TITLE: usize = 1_000;
pub(crate) const SUMMARY: usize = 10_000;

/// At most this many characters of a text, and then an ellipsis if there were more.
pub(crate) fn excerpt(text: &str, characters: usize) -> String {
    match text.char_indices().nth(characters) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.into(),
    }
}
