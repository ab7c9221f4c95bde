//! What spreadsheets do to text: they run what looks like a formula and rewrite what looks like a number.

use newsvane_records::Id;

use crate::Problem;
use crate::error::excerpt;

/// Before a cell, this says that the rest is text.
pub const GUARD: char = '\'';

/// Whether the text is a number as a spreadsheet abbreviates it, such as `1.0E+8` or `1.0E8`.
pub fn is_scientific(text: &str) -> bool {
    // With neither a point nor a plus, `1e8` may well be a hexadecimal id.
    let ([b'0'..=b'9', b'.' | b',', ..] | [b'0'..=b'9', b'E' | b'e', b'+', ..]) = text.as_bytes() else {
        return false;
    };
    text[1..].split_once(['E', 'e']).is_some_and(|(fraction, exponent)| {
        (fraction.is_empty() || is_digits(&fraction[1..]))
            && is_digits(exponent.strip_prefix('+').unwrap_or(exponent))
    })
}

/// Whether the text is an integer that has been through floating point: `1.0E+8` or `100648598.0`.
fn is_reformatted(text: &str) -> bool {
    is_scientific(text) || text.strip_suffix(".0").is_some_and(is_digits)
}

/// Whether a cell with this text must start with the [`GUARD`] to come back unchanged.
///
/// Text that only looks guarded needs one too, so that taking a guard off is never a guess.
pub fn needs_guard(text: &str) -> bool {
    let bare = text.trim_start_matches(GUARD);
    let is_formula = bare.starts_with(['\t', '\r']) || bare.trim_start().starts_with(['=', '+', '-', '@']);
    (is_formula && !bare.strip_prefix('-').is_some_and(is_digits)) || is_reformatted(bare)
}

/// A cell's text without its guard, if it has one.
pub fn unguard(cell: &str) -> &str {
    cell.strip_prefix(GUARD).filter(|text| needs_guard(text)).unwrap_or(cell)
}

/// The id in a cell, unless a spreadsheet has damaged it.
pub fn id(cell: &str) -> Result<Id, Problem> {
    if is_reformatted(cell) {
        return Err(Problem::DamagedId(excerpt(cell)));
    }
    // Exports meant for a spreadsheet write `="007"` to keep the zeros.
    let formula = cell.strip_prefix("=\"").and_then(|rest| rest.strip_suffix('"'));
    Ok(formula.filter(|text| !text.contains('"')).unwrap_or_else(|| unguard(cell)).parse()?)
}

/// Whether the text is how databases and data frames write a missing value.
pub fn is_unknown(text: &str) -> bool {
    ["null", "\\N", "NA", "n/a", "NaN", "NaT", "None"].iter().any(|word| word.eq_ignore_ascii_case(text))
}

pub fn is_digits(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}
