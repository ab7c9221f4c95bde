//! Files that hold no records, read with the same care as those that do.

use std::path::Path;

use crate::syntax::Lines;
use crate::syntax::json::Objects;
use crate::{Encoding, Error, Progress, input, limits};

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

/// Hands `sink` the first line number and the text of each object in a JSON file, in any form that a log may have.
pub fn read_objects(file: &Path, mut sink: impl FnMut(u64, &str)) -> Result<(), Error> {
    let mut objects = Objects::new(input::open(file, None, &Progress::default())?, file, limits::JSON_BYTES);
    while let Some((place, json)) = objects.next_text()? {
        sink(place.line, json);
    }
    Ok(())
}
