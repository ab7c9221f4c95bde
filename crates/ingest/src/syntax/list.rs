//! Several categories or tags in one cell.

use std::str::Chars;

use newsvane_records::Labels;

use crate::Problem;

/// The marks that may separate the items; the first that is present does.
const SEPARATORS: [&[char]; 3] = [&['|'], &[';', '；'], &[',', '，', '、']];

/// The items of `a|b` and the like, of Python's `['a', "b's"]` or of NumPy's `['a' 'b']`.
pub fn items(text: &str) -> Result<Labels, Problem> {
    let inside = text.strip_prefix('[').and_then(|rest| rest.strip_suffix(']'));
    let items = match inside.filter(|inside| inside.is_empty() || inside.starts_with(['\'', '"'])) {
        Some(inside) => literals(inside).ok_or_else(|| Problem::unexpected("a list, such as a|b,", text))?,
        None => {
            let marks = SEPARATORS.into_iter().find(|&marks| text.contains(marks)).unwrap_or(&[]);
            text.split(marks).collect()
        }
    };
    Ok(items.iter().map(str::trim).filter(|item| !item.is_empty()).collect())
}

fn literals(text: &str) -> Option<Labels> {
    let (mut rest, mut items) = (text.chars(), Labels::default());
    while let Some(quote) = rest.find(|&c| c != ',' && !c.is_whitespace()) {
        if !matches!(quote, '\'' | '"') {
            return None;
        }
        let mut item = String::new();
        loop {
            match rest.next()? {
                c if c == quote => break,
                '\\' => item.push(escaped(&mut rest)?),
                c => item.push(c),
            }
        }
        items.push(&item);
    }
    Some(items)
}

/// The character that Python's `repr` writes as a backslash and what follows.
fn escaped(rest: &mut Chars) -> Option<char> {
    let digits = match rest.next()? {
        'x' => 2,
        'u' => 4,
        'U' => 8,
        'n' => return Some('\n'),
        'r' => return Some('\r'),
        't' => return Some('\t'),
        c => return matches!(c, '\\' | '\'' | '"').then_some(c),
    };
    char::from_u32(u32::from_str_radix(&rest.take(digits).collect::<String>(), 16).ok()?)
}
