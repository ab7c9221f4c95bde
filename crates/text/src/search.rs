//! The terms by which a text is searched. They find more than the terms that describe it.

use icu_normalizer::ComposingNormalizerBorrowed;

use crate::{Analyzer, Term, chinese};

/// The distinct terms of a text or a query, in order: stems, numbers, and Han characters alone and in pairs.
///
/// Pairs, unlike words, do not depend on context, so whatever stands in a text is found in it. A query has
/// no declared language, so none is used for texts either.
pub fn search_terms(text: &str) -> Vec<Term> {
    let text = ComposingNormalizerBorrowed::new_nfkc().normalize(text);
    let (analyzer, mut terms) = (Analyzer::new(None), Vec::new());
    for run in runs(&text, |character| !chinese::is_han(character)) {
        analyzer.words(run, |word| terms.push(word.term));
        terms.extend(runs(run, |character| character.is_ascii_digit()).map(Term::of));
    }
    for run in runs(&text, chinese::is_han) {
        let (run, mut previous) = (chinese::simplify(run), 0);
        for (start, character) in run.char_indices() {
            let end = start + character.len_utf8();
            terms.extend([start, previous].map(|from| Term::of(&run[from..end])));
            previous = start;
        }
    }
    terms.sort_unstable();
    terms.dedup();
    terms
}

fn runs(text: &str, belongs: fn(char) -> bool) -> impl Iterator<Item = &str> {
    text.split(move |character| !belongs(character)).filter(|run| !run.is_empty())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_query_has_no_term_that_the_text_lacks() {
        let text = search_terms("中国人民银行降息，Banks’ lending rose in ２０２６");
        let finds = |query| search_terms(query).iter().all(|term| text.contains(term));
        for query in ["银行", "人民銀行", "息", "BANK lends", "2026 降息"] {
            assert!(finds(query), "{query}");
        }
        for query in ["行银", "2025", "bank loans"] {
            assert!(!finds(query), "{query}");
        }
    }
}
