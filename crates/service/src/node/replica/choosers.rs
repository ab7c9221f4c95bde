use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::SeqCst;

use newsvane_store::{Update, View};

use crate::Result;

/// A megabyte of bits. With a million choosers, about one other reader in nine is taken for one.
const WORDS: usize = 1 << 17;

/// The readers who may have stored a choice. Most have none, and their lists need no look at the store.
///
/// It is a Bloom filter with one hash, so it errs only toward looking.
pub(super) struct Choosers(Box<[AtomicU64]>);

impl Choosers {
    pub fn new() -> Self {
        Self((0..WORDS).map(|_| AtomicU64::new(0)).collect())
    }

    /// Takes in every choice up to a view. Later ones come by [`note`](Self::note).
    pub fn load(&self, view: &View) -> Result<()> {
        view.choosers()?.into_iter().for_each(|fingerprint| self.insert(fingerprint));
        Ok(())
    }

    pub fn note(&self, update: &Update) {
        // A merge brings the visitor's choices with it.
        if let Update::ReaderChoice(reader) | Update::ReaderHistory(reader) = update {
            self.insert(*reader);
        }
    }

    pub fn may_include(&self, fingerprint: u64) -> bool {
        let (word, bit) = self.place(fingerprint);
        word.load(SeqCst) & bit != 0
    }

    fn insert(&self, fingerprint: u64) {
        let (word, bit) = self.place(fingerprint);
        word.fetch_or(bit, SeqCst);
    }

    fn place(&self, fingerprint: u64) -> (&AtomicU64, u64) {
        (&self.0[(fingerprint / 64) as usize % WORDS], 1 << (fingerprint % 64))
    }
}
