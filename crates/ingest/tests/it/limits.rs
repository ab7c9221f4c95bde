use newsvane_ingest::{Format, Options, Problem, limits};

use crate::support::{format, gzip, read_file};

fn refusal(file: impl AsRef<[u8]>, options: &Options) -> Option<Problem> {
    read_file(file, options).err().map(|error| *error.problem)
}

#[test]
fn a_record_past_the_length_limit_is_refused() {
    let long = "x".repeat(limits::RECORD_BYTES);
    let (table, json) = (format!("id,title\na,{long}"), format!(r#"{{"id": "a", "title": "{long}"}}"#));
    let options = Options { json_bytes: 1000, ..Options::default() };
    assert!(matches!(refusal(table, &options), Some(Problem::TooLong(limits::RECORD_BYTES))));
    assert!(matches!(refusal(&json, &options), Some(Problem::TooLong(1000))));
    assert!(refusal(json, &options.admitting_articles_of(long.len())).is_none());
}

#[test]
fn nesting_is_limited() {
    let nested = |depth| {
        format!(r#"{{"id": "a", "attributes": {{"b": {}{}}}}}"#, "[".repeat(depth), "]".repeat(depth))
    };
    assert!(refusal(nested(limits::NESTING - 2), &Options::default()).is_none());
    assert!(matches!(refusal(nested(limits::NESTING - 1), &Options::default()), Some(Problem::TooDeep)));
    let markup = "<D>".repeat(limits::NESTING + 1);
    assert!(matches!(refusal(markup, &format(Format::Reuters21578)), Some(Problem::TooDeep)));
}

#[test]
fn width_is_limited() {
    let table = format!("id,title\na{}b", ",".repeat(limits::COLUMNS));
    assert!(matches!(refusal(table, &Options::default()), Some(Problem::TooWide)));
}

#[test]
fn expansion_is_limited() {
    let mebibyte = gzip(format!("1\t2\t3\ttitle\t{}\tNULL\n", "x".repeat(1 << 20)));
    let file = mebibyte.repeat((limits::FREE_EXPANSION_BYTES >> 20) as usize + 1);
    assert!(matches!(refusal(file, &format(Format::Caixin)), Some(Problem::TooCompressed)));
}

#[test]
fn a_gzip_file_that_is_cut_short_is_refused() {
    let whole = gzip("id\na\nb\n");
    assert!(matches!(refusal(&whole[..whole.len() - 4], &Options::default()), Some(Problem::Io(_))));
}
