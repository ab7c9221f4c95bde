use std::sync::LazyLock;

use foldhash::{HashMap, HashSet};
use waken_snowball::{Algorithm, Stemmer};

/// What is known of one language. Either part may be missing.
pub(crate) struct Language {
    stemmer: Option<Stemmer>,
    stop_words: HashSet<&'static str>,
}

const STEMMERS: [(&str, Algorithm); 18] = [
    ("ar", Algorithm::Arabic),
    ("da", Algorithm::Danish),
    ("de", Algorithm::German),
    ("el", Algorithm::Greek),
    ("en", Algorithm::English),
    ("es", Algorithm::Spanish),
    ("fi", Algorithm::Finnish),
    ("fr", Algorithm::French),
    ("hu", Algorithm::Hungarian),
    ("it", Algorithm::Italian),
    ("nl", Algorithm::Dutch),
    ("no", Algorithm::Norwegian),
    ("pt", Algorithm::Portuguese),
    ("ro", Algorithm::Romanian),
    ("ru", Algorithm::Russian),
    ("sv", Algorithm::Swedish),
    ("ta", Algorithm::Tamil),
    ("tr", Algorithm::Turkish),
];

const WITHOUT_STEMMER: [&str; 9] = ["bn", "ca", "eu", "he", "id", "kk", "ne", "sl", "zh"];

static LANGUAGES: LazyLock<HashMap<&str, Language>> = LazyLock::new(|| {
    let stemmed = STEMMERS.map(|(code, algorithm)| (code, Some(Stemmer::new(algorithm))));
    let unstemmed = WITHOUT_STEMMER.map(|code| (code, None));
    let language = |(code, stemmer)| {
        let stop_words = stop_words::lookup(code).unwrap_or_default().iter().copied().collect();
        (code, Language { stemmer, stop_words })
    };
    stemmed.into_iter().chain(unstemmed).map(language).collect()
});

impl Language {
    #[cfg(test)]
    pub fn codes() -> impl Iterator<Item = &'static str> {
        LANGUAGES.keys().copied()
    }

    /// The language of a primary subtag such as `en`.
    pub fn named(code: &str) -> Option<&'static Self> {
        LANGUAGES.get(if matches!(code, "nb" | "nn") { "no" } else { code })
    }

    /// The likeliest language of a word's script. Detection proper fails on text as short as a headline.
    pub fn of_script(word: &str) -> &'static Self {
        let code = match word.chars().next() {
            Some('\u{0370}'..='\u{03ff}') => "el",
            Some('\u{0400}'..='\u{04ff}') => "ru",
            Some('\u{0590}'..='\u{05ff}') => "he",
            Some('\u{0600}'..='\u{06ff}') => "ar",
            _ => "en",
        };
        &LANGUAGES[code]
    }

    pub fn chinese() -> &'static Self {
        &LANGUAGES["zh"]
    }

    pub fn is_stop_word(&self, lowercase: &str) -> bool {
        self.stop_words.contains(lowercase)
    }

    pub fn stem<'a>(&self, lowercase: &'a str) -> std::borrow::Cow<'a, str> {
        self.stemmer.as_ref().map_or(lowercase.into(), |stemmer| stemmer.stem(lowercase))
    }
}
