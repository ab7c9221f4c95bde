//! `shown-list`: given a list that was shown, do the articles that were read come first?

use foldhash::HashSet;
use newsvane_records::Kind;

use super::Case;
use crate::log::Row;
use crate::{Error, Log, Protocol};

/// A case for every showing of a list in which some articles were read and some were not.
pub(super) fn cases(log: &Log) -> Result<Vec<Case>, Error> {
    let led_to_read = showings_that_led_to_reads(&log.rows);
    let mut histories = vec![0; log.reader_count()];
    let mut cases = Vec::new();
    let mut past = 0;
    for rows in log.rows.chunk_by(Row::is_in_list_with) {
        let first = &rows[0];
        let showings = || rows.iter().zip(&led_to_read[past..]).filter(|(row, _)| row.kind == Kind::Shown);
        let wanted: Vec<_> = showings().filter(|(_, read)| **read).map(|(row, _)| row.article).collect();
        if (1..showings().count()).contains(&wanted.len()) {
            let history = first.reader.map_or(0, |reader| histories[reader.index()]);
            let shown = showings().map(|(row, _)| row.article).collect();
            cases.push(Case { shown, list: first.list, ..Case::new(first, past, history, wanted) });
        }
        if let Some(reader) = first.reader {
            histories[reader.index()] += rows.iter().filter(|row| row.kind == Kind::Read).count();
        }
        past += rows.len();
    }
    if cases.is_empty() {
        let has_lists = log.rows.iter().any(|row| row.kind == Kind::Shown && row.list.is_some());
        return Err(Protocol::ShownList.cannot_apply(if has_lists {
            "no list has both read and unread articles; a read must name the list that it came from"
        } else {
            "it has no shown events that name a list; try next-read"
        }));
    }
    Ok(cases)
}

/// Marks the shown rows that were then read. A read may come later, and belongs to the latest showing.
fn showings_that_led_to_reads(rows: &[Row]) -> Vec<bool> {
    let key = |row: &Row| (row.reader, row.list, row.article);
    let mut unclaimed_reads = HashSet::default();
    let mut marks = Vec::with_capacity(rows.len());
    for instant in rows.chunk_by(|a, b| a.time == b.time).rev() {
        unclaimed_reads
            .extend(instant.iter().filter(|row| row.kind == Kind::Read && row.list.is_some()).map(key));
        marks.extend(
            instant.iter().rev().map(|row| row.kind == Kind::Shown && unclaimed_reads.remove(&key(row))),
        );
    }
    marks.reverse();
    marks
}
