//! The crowd's latest reads, which topics are fitted on and neighbours' votes come from.

use std::sync::Arc;

use foldhash::HashSet;
use newsvane_records::Timestamp;
use serde::{Deserialize, Serialize};

use crate::corpus::ArticleKey;
use crate::readers::ReaderKey;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) struct LoggedRead {
    pub time: Timestamp,
    pub reader: ReaderKey,
    pub article: ArticleKey,
}

/// Readers' first reads of articles, in order of arrival.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct ReadLog {
    reads: imbl::Vector<LoggedRead>,
    capacity: usize,
    /// Some of those who have read lately: no more than it takes to tell whether they are a crowd.
    readers: Arc<HashSet<ReaderKey>>,
}

impl ReadLog {
    pub(super) fn new(capacity: usize) -> Self {
        Self { reads: imbl::Vector::new(), capacity, readers: Arc::default() }
    }

    pub fn iter(&self) -> impl DoubleEndedIterator<Item = &LoggedRead> {
        self.reads.leaves().flatten()
    }

    /// Some readers' reads, and a few of others'.
    pub fn by(&self, readers: impl Iterator<Item = ReaderKey>) -> impl Iterator<Item = &LoggedRead> {
        // Keys are hashes, so their low bits pass over nearly all other reads without a look in a map.
        let mut is_wanted = [false; 4_096];
        readers.for_each(|reader| is_wanted[reader as usize % is_wanted.len()] = true);
        let searched = if is_wanted.contains(&true) { self.reads.len() } else { 0 };
        self.iter().take(searched).filter(move |read| is_wanted[read.reader as usize % is_wanted.len()])
    }

    /// Whether more than `readers` people have read lately.
    pub fn has_more_readers_than(&self, readers: usize) -> bool {
        self.readers.len() > readers
    }

    pub(super) fn push(&mut self, read: LoggedRead, small_crowd: usize) {
        self.reads.push_back(read);
        if self.reads.len() > self.capacity {
            self.reads.pop_front();
        }
        if self.readers.len() <= small_crowd && !self.readers.contains(&read.reader) {
            Arc::make_mut(&mut self.readers).insert(read.reader);
        }
    }

    /// Stops counting the readers who have not read since `time`.
    pub fn recount_readers(&mut self, time: Timestamp, small_crowd: usize) {
        let mut readers = HashSet::default();
        for read in self.iter().rev().filter(|read| read.time >= time) {
            readers.insert(read.reader);
            if readers.len() > small_crowd {
                break;
            }
        }
        self.readers = Arc::new(readers);
    }

    pub fn forget(&mut self, reader: ReaderKey) {
        self.remove(|read| read.reader == reader);
        Arc::make_mut(&mut self.readers).remove(&reader);
    }

    /// Drops the reads from before `time`, and counts them.
    pub fn forget_before(&mut self, time: Timestamp) -> usize {
        let removed = self.remove(|read| read.time < time);
        if removed > 0 {
            let left = self.iter().map(|read| read.reader).filter(|reader| self.readers.contains(reader));
            self.readers = Arc::new(left.collect());
        }
        removed
    }

    /// Only the log from the first such read on is copied. For a passing visitor that is short.
    fn remove(&mut self, is_gone: impl Fn(&LoggedRead) -> bool) -> usize {
        let Some(first) = self.iter().position(&is_gone) else { return 0 };
        let (before, rest) = (self.reads.len(), self.reads.split_off(first));
        self.reads.extend(rest.into_iter().filter(|read| !is_gone(read)));
        before - self.reads.len()
    }
}
