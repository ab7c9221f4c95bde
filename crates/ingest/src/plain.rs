use std::path::Path;

use crate::syntax::Lines;
use crate::{Encoding, Error, Progress, input};

/// Whether a file is named as plain text, gzipped or not.
pub fn is_plain_text(file: &Path) -> bool {
    input::plain_name(file).ends_with(".txt")
}

/// Hands `sink` each line of a text file, gzipped or not, without its ending. Blank lines count.
pub fn read_lines(file: &Path, encoding: Option<Encoding>, mut sink: impl FnMut(&str)) -> Result<(), Error> {
    let mut lines = Lines::new(input::open(file, encoding, &Progress::default())?, file);
    while let Some((_, line)) = lines.next()? {
        sink(line.trim_end_matches(['\r', '\n']));
    }
    Ok(())
}
