//! The index as threads share it. One turn with the follower is short, and merges run between turns.

use std::io;
use std::path::PathBuf;
use std::sync::OnceLock;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

use newsvane_records::FeedId;
use newsvane_store::Store;
use parking_lot::{Mutex, MutexGuard};
use tantivy::index::SegmentId;

use crate::follower::Follower;
use crate::slot::{Claim, Slot};
use crate::{Error, Result, query};

/// How long a search waits for the index to catch up with the store.
const PATIENCE: Duration = Duration::from_secs(5);
/// How long background work rests after the index has failed, as on a full disk.
const REST: Duration = Duration::from_secs(30);

/// An index of one store's articles. Every method must be given that same store.
pub struct SearchIndex {
    folder: PathBuf,
    /// It is opened at its first use, and again after a failure.
    follower: Mutex<Option<Follower>>,
    /// Made in a turn with the follower, and kept through failures.
    claim: OnceLock<Claim>,
    /// Held through a merge or an expunging. Lock it before `follower`.
    merging: Mutex<()>,
    /// Whether a first build is under way, which a search does not wait for.
    is_building: AtomicBool,
    is_closed: AtomicBool,
    last_failure: Mutex<Option<Instant>>,
}

impl SearchIndex {
    /// An index whose files are in `folder`, among any others, with names that start with `search-`.
    ///
    /// Nothing is read or written until it is used. Several processes may be given the same folder.
    pub fn new(folder: PathBuf) -> Self {
        Self {
            folder,
            follower: Mutex::default(),
            claim: OnceLock::new(),
            merging: Mutex::default(),
            is_building: AtomicBool::default(),
            is_closed: AtomicBool::default(),
            last_failure: Mutex::default(),
        }
    }

    /// The [keys](newsvane_store::View::articles_by_key) of the best `limit` articles that have every word
    /// and quoted phrase of `text`, and that came by no feed or by one of `feeds`.
    ///
    /// It sees every write so far, except while the store's articles are all being indexed again.
    pub fn find(&self, store: &Store, text: &str, feeds: &[FeedId], limit: usize) -> Result<Vec<u64>> {
        if self.is_building.load(Relaxed) {
            return Err(Error::NotReady);
        }
        let deadline = Instant::now() + PATIENCE;
        let turn = self.follower.try_lock_until(deadline).ok_or(Error::NotReady)?;
        let (searcher, fields) = self.work_in(turn, store, |follower| {
            follower.follow(store)?;
            // One step builds the index of a small store, which is thus never found unready.
            while !follower.can_answer() && !follower.is_building() && Instant::now() < deadline {
                follower.step(store)?;
            }
            if !follower.can_answer() {
                return Err(Error::NotReady);
            }
            follower.commit_articles()?;
            Ok(follower.segments.searcher())
        })?;
        Ok(query::find(&searcher, &fields, text, feeds, limit)?)
    }

    /// Builds the index or brings it up to date, and returns when no work is left. Call it often, aside.
    pub fn tend(&self, store: &Store) -> Result<()> {
        if self.last_failure.lock().is_some_and(|failure| failure.elapsed() < REST) {
            return Ok(());
        }
        let outcome = self.work_until_done(store);
        if outcome.as_ref().is_err_and(is_of_the_index) {
            *self.last_failure.lock() = Some(Instant::now());
        }
        outcome
    }

    /// When this succeeds, nothing of any article that has been deleted so far is in the index's files.
    pub fn scrub(&self, store: &Store) -> Result<()> {
        // A folder that cannot be made must not stand in the way of an erasure.
        if !self.folder.exists() {
            return Ok(());
        }
        let _merging = self.merging.lock();
        self.work(store, |follower| follower.follow(store))?;
        self.expunge(store)?;
        self.slot()?.clear_idle_slots().map_err(|cause| self.folder_error(cause))
    }

    /// Ends background work, and saves what has been done for the next start.
    pub fn close(&self) -> Result<()> {
        self.is_closed.store(true, Relaxed);
        self.follower.lock().as_mut().map_or(Ok(()), Follower::commit)
    }

    fn work_until_done(&self, store: &Store) -> Result<()> {
        while !self.is_closed.load(Relaxed) {
            let (has_work, has_deletions) = self.work(store, |follower| {
                follower.follow(store)?;
                follower.step(store)?;
                follower.commit_if_due()?;
                Ok((follower.has_work(), follower.deletions_to_expunge().is_some()))
            })?;
            if has_deletions {
                self.scrub(store)?;
            }
            let has_merged = self.merge_if_due(store)?;
            if !has_work && !has_merged {
                break;
            }
        }
        Ok(())
    }

    fn merge_if_due(&self, store: &Store) -> Result<bool> {
        let merging = self.merging.lock();
        let due = self.work(store, |follower| Ok(follower.segments.due_for_merging()?))?;
        let Some(segments) = due else { return Ok(false) };
        self.merge(store, segments)?;
        MutexGuard::unlock_fair(merging);
        Ok(true)
    }

    /// Rewrites the segments that hold deleted articles, and deletes their old files. The caller holds `merging`.
    fn expunge(&self, store: &Store) -> Result<()> {
        let due = self.work(store, |follower| {
            let Some(deletions) = follower.deletions_to_expunge() else { return Ok(None) };
            follower.commit_articles()?;
            Ok(Some((deletions, follower.segments.with_remains()?)))
        })?;
        let Some((deletions, segments)) = due else { return Ok(()) };
        for segment in segments {
            self.merge(store, vec![segment])?;
        }
        self.work(store, |follower| {
            follower.commit_articles()?;
            follower.segments.delete_unused_files()?;
            follower.note_expunged(deletions);
            Ok(())
        })
    }

    /// Searches and indexing go on meanwhile. The caller holds `merging`.
    fn merge(&self, store: &Store, segments: Vec<SegmentId>) -> Result<()> {
        if let Some(merge) = self.work(store, |follower| Ok(follower.segments.start_merge(segments)?))? {
            let merged = merge.wait();
            self.work(store, |follower| Ok(follower.segments.end_merge(merged)?))?;
        }
        Ok(())
    }

    fn work<T>(&self, store: &Store, work: impl FnOnce(&mut Follower) -> Result<T>) -> Result<T> {
        self.work_in(self.follower.lock(), store, work)
    }

    /// A follower whose index fails or panics is dropped, so the next turn checks the files and starts afresh.
    fn work_in<T>(
        &self,
        mut turn: MutexGuard<Option<Follower>>,
        store: &Store,
        work: impl FnOnce(&mut Follower) -> Result<T>,
    ) -> Result<T> {
        let mut follower = match turn.take() {
            Some(follower) => follower,
            None => Follower::open(self.slot()?, store)?,
        };
        let outcome = work(&mut follower);
        self.is_building.store(follower.is_building(), Relaxed);
        *turn = Some(follower).filter(|_| !outcome.as_ref().is_err_and(is_of_the_index));
        // Or a build, which asks for its next turn at once, would keep searches and erasures waiting.
        MutexGuard::unlock_fair(turn);
        outcome
    }

    fn slot(&self) -> Result<&Slot> {
        if let Some(claim) = self.claim.get() {
            return Ok(&claim.slot);
        }
        let claim = Claim::first_free(&self.folder).map_err(|cause| self.folder_error(cause))?;
        Ok(&self.claim.get_or_init(|| claim).slot)
    }

    fn folder_error(&self, cause: io::Error) -> Error {
        Error::Folder { folder: self.folder.clone(), cause }
    }
}

fn is_of_the_index(error: &Error) -> bool {
    matches!(error, Error::Folder { .. } | Error::Index(_))
}
