//! The terms by which a text is searched. They find more than the terms that describe it.

use icu_normalizer::ComposingNormalizerBorrowed;

use crate::{Analyzer, Term, chinese};

/// A term, and where in its text it stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct SearchTerm {
    /// A stem, a number, a Han character or a pair of those.
    pub term: Term,
    /// The words, numbers and Han characters before it. A pair stands where its second character does.
    pub position: usize,
}

/// The terms of a text or a query, in order of position. A stop word has no term, but takes up a position.
///
/// Pairs of Han characters, unlike words, do not depend on context, so whatever stands in a text is found in
/// it. A query has no declared language, so none is used for texts either.
pub fn search_terms(text: &str) -> Vec<SearchTerm> {
    let text = ComposingNormalizerBorrowed::new_nfkc().normalize(text);
    let mut terms = Terms { analyzer: Analyzer::new(None), found: Vec::new(), position: 0 };
    let mut rest = &*text;
    while let Some(first) = rest.chars().next() {
        let is_han = chinese::is_han(first);
        let end = rest.find(|character| chinese::is_han(character) != is_han).unwrap_or(rest.len());
        let (run, after) = rest.split_at(end);
        if is_han {
            terms.add_han(run);
        } else {
            let pieces = runs(run, |character| !character.is_ascii_whitespace() && character != '-');
            pieces.for_each(|piece| terms.add_piece(piece));
        }
        rest = after;
    }
    terms.found
}

struct Terms {
    analyzer: Analyzer,
    found: Vec<SearchTerm>,
    position: usize,
}

impl Terms {
    /// Takes the text between two spaces or hyphens, which is nearly always one word.
    fn add_piece(&mut self, piece: &str) {
        let start = self.position;
        let mut add = |term| {
            self.found.push(SearchTerm { term, position: self.position });
            self.position += 1;
        };
        self.analyzer.words(piece, |word| add(word.term));
        runs(piece, |character| character.is_ascii_digit()).map(Term::of).for_each(add);
        let was_left_out = self.position == start && piece.chars().any(char::is_alphanumeric);
        if was_left_out {
            self.position += 1;
        }
    }

    fn add_han(&mut self, run: &str) {
        let run = chinese::simplify(run);
        let mut previous = None;
        for (start, character) in run.char_indices() {
            let end = start + character.len_utf8();
            for from in [start].into_iter().chain(previous) {
                self.found.push(SearchTerm { term: Term::of(&run[from..end]), position: self.position });
            }
            previous = Some(start);
            self.position += 1;
        }
    }
}

fn runs(text: &str, belongs: fn(char) -> bool) -> impl Iterator<Item = &str> {
    text.split(move |character| !belongs(character)).filter(|run| !run.is_empty())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_query_has_no_term_that_the_text_lacks() {
        let terms = |text| Vec::from_iter(search_terms(text).iter().map(|found| found.term));
        let text = terms("中国人民银行降息，Banks’ lending rose in ２０２６");
        let finds = |query| terms(query).iter().all(|term| text.contains(term));
        for query in ["银行", "人民銀行", "息", "BANK lends", "2026 降息"] {
            assert!(finds(query), "{query}");
        }
        for query in ["行银", "2025", "bank loans"] {
            assert!(!finds(query), "{query}");
        }
    }

    #[test]
    fn stop_words_take_up_positions_and_punctuation_does_not() {
        let positions = |text| Vec::from_iter(search_terms(text).iter().map(|found| found.position));
        assert_eq!(positions("Bank of England — 2026"), [0, 2, 3]);
        assert_eq!(search_terms("state-of-the-art"), search_terms("State of the art"));
        assert_eq!(positions("AI，银行"), [0, 1, 2, 2]);
    }
}
