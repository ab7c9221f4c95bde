//! `next-read`: before a reader first reads an article, is it in their list?

use foldhash::HashSet;
use newsvane_records::Kind;

use super::Case;
use crate::{Error, Log, Protocol};

/// A case for every first-time read by a reader with at most `most_reads` reads.
pub(super) fn cases(log: &Log, most_reads: usize) -> Result<Vec<Case>, Error> {
    let totals = log.reads_by_reader();
    let mut histories = vec![0; log.reader_count()];
    let mut has_been_read = vec![false; log.articles.len()];
    let mut read = HashSet::default();
    let mut cases = Vec::new();
    for (past, row) in log.rows.iter().enumerate().filter(|(_, row)| row.kind == Kind::Read) {
        let is_first_read = !std::mem::replace(&mut has_been_read[row.article as usize], true);
        if let Some(reader) = row.reader
            && totals[reader.index()] <= most_reads
            && read.insert((reader, row.article))
        {
            let history = &mut histories[reader.index()];
            cases.push(Case { is_first_read, ..Case::new(row, past, *history, vec![row.article]) });
            *history += 1;
        }
    }
    if cases.is_empty() {
        return Err(Protocol::NextRead.cannot_apply(if totals.iter().all(|&reads| reads == 0) {
            "it has no reads that name a reader".into()
        } else {
            format!("every reader has over {most_reads} reads and is taken for a crawler; raise --most-reads")
        }));
    }
    Ok(cases)
}
