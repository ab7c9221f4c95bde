use newsvane_records::Article;

/// As much of an article's language as tells whether two can share words.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Language([u8; 2]);

impl Language {
    /// The declared one. Headlines are too short to detect more than their script, so the rest count as English.
    pub fn of(article: &Article) -> Self {
        let declared = article.language.as_deref().and_then(|tag| tag.as_bytes().first_chunk::<2>());
        let is_han = |letter: char| ('\u{4e00}'..='\u{9fff}').contains(&letter);
        Self(match declared {
            Some(letters) => letters.map(|letter| letter.to_ascii_lowercase()),
            None if article.title.as_deref().is_some_and(|title| title.contains(is_han)) => *b"zh",
            None => *b"en",
        })
    }
}
