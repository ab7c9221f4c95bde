//! Keeps the segments up with the store, in short steps. No view is open while text is analysed.

use std::collections::BTreeSet;
use std::panic;
use std::time::{Duration, Instant};

use newsvane_store::{Position, ScanCursor, Store, Update};
use tantivy::TantivyError;

use crate::checkpoint::Checkpoint;
use crate::segments::Segments;
use crate::slot::Slot;
use crate::{Error, Result};

/// The articles that are indexed in one step, and the most that wait for a commit.
const STEP: usize = 200;
/// Fewer than that are committed after this long, unless a search asks sooner.
const COMMIT_DELAY: Duration = Duration::from_secs(10);
/// With no article changed, the position is saved after this many changes: well before the log is trimmed.
const UNSAVED_CHANGES: i64 = 5000;

pub(crate) struct Follower {
    pub segments: Segments,
    /// The keys of the articles that are to be indexed as they are by then.
    queue: BTreeSet<u64>,
    /// Where the index will be once the queue is empty.
    queued: Checkpoint,
    /// Where it was when the queue was last empty. A commit can claim no more than this.
    indexed: Checkpoint,
    committed: Checkpoint,
    last_commit: Instant,
}

impl Follower {
    /// Opens the slot's index or, unless that is whole and fits the store, begins another.
    pub fn open(slot: &Slot, store: &Store) -> Result<Self> {
        let identity = store.identity()?;
        // Tantivy panics on some files that are cut short.
        let opened = panic::catch_unwind(|| Segments::open(slot))
            .unwrap_or_else(|_| Err(TantivyError::InternalError("a file is damaged".into())));
        let found = opened.unwrap_or_else(|error| {
            tracing::warn!(%error, "the search index cannot be used, so it is built again");
            None
        });
        let fitting =
            found.and_then(|(segments, payload)| Some((segments, Checkpoint::read(&payload, identity)?)));
        let (segments, checkpoint) = match fitting {
            Some(fitting) => fitting,
            None => (Segments::create(slot)?, Checkpoint::new(identity, store.head()?)),
        };
        Ok(Self {
            segments,
            queue: BTreeSet::new(),
            queued: checkpoint,
            indexed: checkpoint,
            committed: checkpoint,
            last_commit: Instant::now(),
        })
    }

    /// Whether the first scan has begun, and has turned out to take more than one step.
    pub fn is_building(&self) -> bool {
        !self.indexed.is_built && self.indexed.scan != Some(ScanCursor::START)
    }

    /// Whether the first scan has ended, and every change that has been followed is indexed.
    pub fn can_answer(&self) -> bool {
        self.indexed.is_built && self.queue.is_empty()
    }

    pub fn has_work(&self) -> bool {
        !self.queue.is_empty() || self.queued.scan.is_some()
    }

    /// Reads the change log to its end. Deleted articles go at once, and changed ones join the queue.
    pub fn follow(&mut self, store: &Store) -> Result<()> {
        let mut position = Position(self.queued.position);
        if store.head()? == position {
            return Ok(());
        }
        let view = store.read()?;
        view.follow(&mut position, |update| {
            match update {
                Update::Articles(articles) => {
                    self.queue.extend(articles.iter().map(|dated| dated.article.id.fingerprint()));
                }
                Update::ArticleDeleted(id) => {
                    self.segments.remove(id.fingerprint());
                    self.queued.deletions += 1;
                }
                Update::Everything => {
                    self.queued.generation = view.position()?.0;
                    self.queued.scan = Some(ScanCursor::START);
                }
                _ => {}
            }
            Ok::<_, Error>(())
        })?;
        self.queued.position = position.0;
        self.settle();
        Ok(())
    }

    /// Indexes some of the queue or, if that is empty, the next articles of a scan.
    pub fn step(&mut self, store: &Store) -> Result<()> {
        if self.queue.is_empty() {
            self.scan(store)?;
        }
        if !self.queue.is_empty() {
            let keys = Vec::from_iter(self.queue.iter().copied().take(STEP));
            // An article that is gone by now is in the change log as deleted.
            let articles = store.read()?.articles_by_key(&keys)?;
            for dated in &articles {
                self.segments.put(dated, self.queued.generation)?;
            }
            keys.iter().for_each(|key| _ = self.queue.remove(key));
        }
        self.settle();
        if self.segments.uncommitted() >= STEP { self.commit() } else { Ok(()) }
    }

    fn scan(&mut self, store: &Store) -> Result<()> {
        let Some(cursor) = self.queued.scan else { return Ok(()) };
        let (keys, next) = store.read()?.scan_articles(cursor, STEP)?;
        self.queue.extend(keys);
        self.queued.scan = next;
        if next.is_none() {
            if self.queued.is_built {
                // What the scan did not meet was deleted in a part of the change log that is gone.
                self.segments.keep_only(self.queued.generation)?;
                self.queued.deletions += 1;
            }
            self.queued.is_built = true;
        }
        Ok(())
    }

    fn settle(&mut self) {
        if self.queue.is_empty() {
            self.indexed = self.queued;
        }
    }

    /// Makes what has been indexed searchable.
    pub fn commit_articles(&mut self) -> Result<()> {
        if self.segments.uncommitted() > 0 { self.commit() } else { Ok(()) }
    }

    /// Commits if articles have waited long enough, or if a restart would otherwise have much to do again.
    pub fn commit_if_due(&mut self) -> Result<()> {
        let has_waited = self.segments.uncommitted() > 0 && self.last_commit.elapsed() >= COMMIT_DELAY;
        let has_ended_scan = self.committed.scan.is_some() && self.indexed.scan.is_none();
        let is_far_on = self.indexed.position - self.committed.position >= UNSAVED_CHANGES;
        if has_waited || has_ended_scan || is_far_on { self.commit() } else { Ok(()) }
    }

    /// Saves the articles and the checkpoint, unless neither has changed.
    pub fn commit(&mut self) -> Result<()> {
        if self.segments.uncommitted() > 0 || self.indexed != self.committed {
            self.segments.commit(&self.indexed.payload())?;
            self.committed = self.indexed;
            self.last_commit = Instant::now();
        }
        Ok(())
    }

    /// The number of deletions seen, if any of them may have left terms in the files.
    pub fn deletions_to_expunge(&self) -> Option<u64> {
        (self.queued.expunged < self.queued.deletions).then_some(self.queued.deletions)
    }

    pub fn note_expunged(&mut self, deletions: u64) {
        self.queued.expunged = deletions;
        self.settle();
    }
}
