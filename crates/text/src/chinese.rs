use std::sync::LazyLock;

use ferrous_opencc::OpenCC;
use ferrous_opencc::config::BuiltinConfig;
use jieba_rs::Jieba;

use crate::language::Language;
use crate::{Term, Word};

// Loaded on first use, so that a site with no Chinese pays neither the time nor the memory.
static SEGMENTER: LazyLock<Jieba> = LazyLock::new(Jieba::new);
static SIMPLIFIER: LazyLock<OpenCC> =
    LazyLock::new(|| OpenCC::from_config(BuiltinConfig::T2s).expect("the conversion tables are built in"));

pub(crate) fn is_han(character: char) -> bool {
    matches!(character, '\u{3400}'..='\u{4dbf}' | '\u{4e00}'..='\u{9fff}' | '\u{20000}'..='\u{323af}')
}

pub(crate) fn simplify(run: &str) -> String {
    SIMPLIFIER.convert(run)
}

/// Segments a run of Han characters. Traditional and simplified spellings give the same terms.
pub(crate) fn segment(run: &str, emit: &mut impl FnMut(Word<'_>)) {
    let simplified = simplify(run);
    // Where conversion keeps every offset, a word can be shown as its author wrote it.
    let same_offsets = run.chars().map(char::len_utf8).eq(simplified.chars().map(char::len_utf8));
    let written = if same_offsets { run } else { &simplified };
    let mut start = 0;
    for token in SEGMENTER.cut(&simplified, true) {
        let end = start + token.word.len();
        // A lone character is nearly always grammar, not subject matter.
        if token.word.chars().nth(1).is_some() && !Language::chinese().is_stop_word(token.word) {
            emit(Word { term: Term::of(token.word), form: written.get(start..end).unwrap_or(token.word) });
        }
        start = end;
    }
}
