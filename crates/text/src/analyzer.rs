use icu_normalizer::ComposingNormalizerBorrowed;
use icu_segmenter::{WordSegmenter, WordSegmenterBorrowed};

use crate::language::Language;
use crate::stems::term_of;
use crate::{Term, chinese};

/// Longer runs of letters are addresses and encoded data, not words.
const MAX_WORD_BYTES: usize = 64;

/// One word of a text.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Word<'a> {
    /// What its inflections have in common.
    pub term: Term,
    /// How it was written.
    pub form: &'a str,
}

/// Cuts text in one language into words, drops stop words and stems the rest.
pub struct Analyzer {
    declared: Option<&'static Language>,
    han_is_chinese: bool,
    segmenter: WordSegmenterBorrowed<'static>,
}

impl Analyzer {
    /// An analyzer for a BCP 47 tag. Without a known one, each word's script decides.
    pub fn new(language: Option<&str>) -> Self {
        let code = language.and_then(|tag| tag.split(['-', '_']).next()).unwrap_or("").to_ascii_lowercase();
        Self {
            // The Latin words in Chinese text are mostly English.
            declared: if code == "zh" { None } else { Language::named(&code) },
            han_is_chinese: code != "ja",
            segmenter: WordSegmenter::new_auto(Default::default()),
        }
    }

    /// Hands each word of `text` to `emit`, in order.
    pub fn words(&self, text: &str, mut emit: impl FnMut(Word<'_>)) {
        let text = ComposingNormalizerBorrowed::new_nfkc().normalize(text);
        let is_chinese = |character: char| self.han_is_chinese && chinese::is_han(character);
        let mut rest = &*text;
        while let Some(first) = rest.chars().next() {
            let in_chinese = is_chinese(first);
            let (run, after) =
                rest.split_at(rest.find(|c| is_chinese(c) != in_chinese).unwrap_or(rest.len()));
            if in_chinese {
                chinese::segment(run, &mut emit);
            } else if run.chars().any(char::is_alphabetic) {
                self.break_words(run, &mut emit);
            }
            rest = after;
        }
    }

    fn break_words(&self, run: &str, emit: &mut impl FnMut(Word<'_>)) {
        self.segment(run, |form| {
            let is_word = form.len() <= MAX_WORD_BYTES
                && form.chars().nth(1).is_some()
                && form.chars().any(char::is_alphabetic);
            if is_word && let Some(term) = term_of(form, self.declared) {
                let form = ["'s", "’s"].iter().find_map(|ending| form.strip_suffix(ending)).unwrap_or(form);
                emit(Word { term, form });
            }
        });
    }

    /// Unicode's word boundaries. Plain letters before a space need no rules, which spares most of the work.
    fn segment<'a>(&self, run: &'a str, mut emit: impl FnMut(&'a str)) {
        for piece in run.split_ascii_whitespace() {
            let letters = piece.trim_end_matches([',', '.']);
            if letters.bytes().all(|byte| byte.is_ascii_alphabetic()) {
                emit(letters);
            } else {
                let mut start = 0;
                self.segmenter
                    .segment_str(piece)
                    .for_each(|end| emit(&piece[std::mem::replace(&mut start, end)..end]));
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn forms(text: &str, language: Option<&str>) -> Vec<String> {
        let mut forms = Vec::new();
        Analyzer::new(language).words(text, |word| forms.push(word.form.to_owned()));
        forms
    }

    fn terms(text: &str, language: Option<&str>) -> Vec<Term> {
        let mut terms = Vec::new();
        Analyzer::new(language).words(text, |word| terms.push(word.term));
        terms
    }

    #[test]
    fn a_mixed_headline_keeps_both_languages() {
        assert_eq!(
            forms("苹果发布新款iPhone，Müller的评论", Some("zh-CN")),
            ["苹果", "发布", "新款", "iPhone", "Müller", "评论"]
        );
    }

    #[test]
    fn inflections_case_and_width_share_a_term() {
        assert_eq!(terms("Banks’ lending ＡＩ", None), terms("bank lends ai", Some("en")));
        assert_eq!(terms("skolerne", Some("da")), terms("skole", Some("da")));
        assert_eq!(terms("выборах", None), terms("выборы", None));
    }

    /// Stemmers from before Snowball 3 cut these inside a character, and panic.
    #[test]
    fn greek_words_that_shrink_as_they_are_stemmed_have_terms() {
        assert_eq!(terms("ανεύρετε αντίθετε ανυπέρθετε εμπύρετε παγαίνετε ίσαίσα", None).len(), 6);
    }

    #[test]
    fn a_possessive_is_shown_without_its_ending() {
        assert_eq!(forms("The Moon's ice, and China’s", None), ["Moon", "ice", "China"]);
    }

    #[test]
    fn the_shortcut_finds_the_words_that_the_rules_do() {
        let text = "Mr. O'Neil, of the U.S., paid $1,500.\r\nSee a.b, e-mail,x and naïve cafe\u{301}s... ok?\tไทย no.";
        let (analyzer, mut quick) = (Analyzer::new(None), Vec::new());
        analyzer.segment(text, |form| quick.push(form));
        let bounds = Vec::from_iter(analyzer.segmenter.segment_str(text));
        let mut plain = Vec::from_iter(bounds.windows(2).map(|bounds| &text[bounds[0]..bounds[1]]));
        for forms in [&mut quick, &mut plain] {
            forms.retain(|form| form.chars().any(char::is_alphabetic));
        }
        assert_eq!(quick, plain);
    }

    #[test]
    fn a_word_is_remembered_for_each_language_apart() {
        assert_eq!(["de", "en", "de"].map(|language| forms("die", Some(language)).len()), [0, 1, 0]);
    }

    #[test]
    fn traditional_characters_match_simplified_and_are_shown_as_written() {
        assert_eq!(terms("經濟發展", None), terms("经济发展", None));
        assert_eq!(forms("經濟", None), ["經濟"]);
    }

    #[test]
    fn stop_words_and_numbers_go_but_short_names_stay() {
        assert_eq!(
            forms("The US and the UK lead the world in AI by 1,500", None),
            ["US", "UK", "lead", "world", "AI"]
        );
    }

    #[test]
    fn scripts_without_spaces_are_broken_into_words() {
        assert_eq!(forms("ภาษาไทย", Some("th")), ["ภาษา", "ไทย"]);
        assert!(forms("東京の天気", Some("ja")).contains(&"天気".to_owned()));
    }
}
