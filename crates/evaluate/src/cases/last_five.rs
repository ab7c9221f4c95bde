//! `last-five`: with everybody's last five reads hidden, are a reader's five in their list?

use foldhash::HashSet;
use newsvane_records::Kind;

use super::Case;
use crate::log::Row;
use crate::{Error, Log, Protocol};

const HELD_OUT: usize = 5;
const LEAST_READS: usize = 10;

/// A case for each reader with enough distinct reads, and those readers' earlier reads to learn from.
///
/// Every case is asked when the log ends, so that the whole catalogue is on offer. Decay still runs from
/// each reader's own last read, because an interest is normalised.
pub(super) fn cases(log: &Log, most_reads: usize) -> Result<(Vec<Case>, Vec<Row>), Error> {
    let mut reads = vec![Vec::new(); log.reader_count()];
    let mut seen = HashSet::default();
    for (place, row) in log.rows.iter().enumerate().filter(|(_, row)| row.kind == Kind::Read) {
        if let Some(reader) = row.reader.filter(|&reader| seen.insert((reader, row.article))) {
            reads[reader.index()].push(place);
        }
    }
    reads.retain(|own| (LEAST_READS..=most_reads).contains(&own.len()));
    let Some(end) = log.rows.last().map(|row| row.time).filter(|_| !reads.is_empty()) else {
        let reason = format!("no reader has read between {LEAST_READS} and {most_reads} different articles");
        return Err(Protocol::LastFive.cannot_apply(reason));
    };

    let halves = || reads.iter().map(|own| own.split_at(own.len() - HELD_OUT));
    let mut training: Vec<usize> = halves().flat_map(|(earlier, _)| earlier).copied().collect();
    training.sort_unstable();
    let cases = halves().map(|(earlier, last)| {
        let wanted = last.iter().map(|&place| log.rows[place].article).collect();
        Case { time: end, ..Case::new(&log.rows[last[0]], training.len(), earlier.len(), wanted) }
    });
    Ok((cases.collect(), training.iter().map(|&place| log.rows[place]).collect()))
}
