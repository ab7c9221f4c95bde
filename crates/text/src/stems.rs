//! From a word as it is written to its term.

use std::cell::RefCell;

use compact_str::CompactString;
use foldhash::HashMap;

use crate::Term;
use crate::language::Language;

/// The words that a thread remembers, which take about 3 MB. They cover nearly all of a running text.
const REMEMBERED: usize = 50_000;

type Key = (Option<*const Language>, CompactString);

thread_local! {
    static TERMS: RefCell<HashMap<Key, Option<Term>>> = RefCell::default();
}

/// A stop word has no term. Without a declared language, the word's script decides.
pub(crate) fn term_of(form: &str, declared: Option<&'static Language>) -> Option<Term> {
    TERMS.with_borrow_mut(|terms| {
        if terms.len() >= REMEMBERED {
            terms.clear();
        }
        *terms.entry((declared.map(std::ptr::from_ref), form.into())).or_insert_with(|| stem(form, declared))
    })
}

fn stem(form: &str, declared: Option<&Language>) -> Option<Term> {
    let lowercase =
        String::from_iter(form.chars().map(|c| if c == '’' { '\'' } else { c }).flat_map(char::to_lowercase));
    let language = declared.unwrap_or_else(|| Language::of_script(&lowercase));
    (!language.is_stop_word(&lowercase)).then(|| Term::of(&language.stem(&lowercase)))
}
