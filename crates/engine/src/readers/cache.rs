//! The readers in memory. Any of them can be evicted, and folded again from their events.
//!
//! The writer keeps cached readers up, and requests load the missing ones. No lock is held during a load. What
//! was loaded is kept only if the writer has not touched that reader meanwhile.

use std::sync::Arc;
use std::sync::atomic::Ordering::SeqCst;
use std::sync::atomic::{AtomicBool, AtomicI64, AtomicU64, AtomicUsize};

use foldhash::{HashMap, HashSet};
use newsvane_records::{Action, Id, Subscriptions, Timestamp};
use parking_lot::{Mutex, MutexGuard};

use super::history::History;
use super::{Choices, Reader, ReaderKey};
use crate::{Mark, Source, settings};

const SHARDS: usize = 256;
/// The writer loads no more of a history than this, which is enough to tell repeats and to link reads.
const RECENT_ACTIONS: usize = 500;

pub(crate) struct Readers {
    shards: Box<[Mutex<HashMap<ReaderKey, Entry>>]>,
    /// Every event before this has been recorded.
    mark: AtomicI64,
    /// Until anyone is evicted or left out, a reader who is not here is new.
    has_gaps: AtomicBool,
    /// Numbers every change and every use.
    ticks: AtomicU64,
    readers: AtomicUsize,
    interactions: AtomicUsize,
    next_to_trim: AtomicUsize,
    pub loads: AtomicU64,
}

struct Entry {
    history: History,
    coverage: Coverage,
    /// The time of the earliest action in the history.
    since: Timestamp,
    choices: Option<Arc<Choices>>,
    knows_choices: bool,
    /// The mark after the last batch of events that was recorded here.
    recorded: Mark,
    /// The tick of its last change.
    revision: u64,
    /// The tick of its last use, in the few bits that eviction needs.
    used: u32,
}

/// A history that has been read from the source.
struct Loaded {
    history: History,
    since: Timestamp,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Coverage {
    Nothing,
    /// Enough for the crowd, but not for a list.
    Recent,
    Whole,
}

/// What is held of a reader.
#[derive(Clone, Default)]
pub(crate) struct Known {
    pub reader: Arc<Reader>,
    /// Rises with every change, so that a profile can tell whether it is up to date.
    pub revision: u64,
    pub choices: Option<Arc<Choices>>,
    pub knows_choices: bool,
}

impl Readers {
    pub fn new() -> Self {
        Self {
            shards: (0..SHARDS).map(|_| Mutex::default()).collect(),
            mark: AtomicI64::new(0),
            has_gaps: AtomicBool::new(false),
            ticks: AtomicU64::new(1),
            readers: AtomicUsize::new(0),
            interactions: AtomicUsize::new(0),
            next_to_trim: AtomicUsize::new(0),
            loads: AtomicU64::new(0),
        }
    }

    pub fn len(&self) -> usize {
        self.readers.load(SeqCst)
    }

    /// Whatever is held of a reader, which may be too little for a list.
    pub fn peek(&self, key: ReaderKey) -> Known {
        let unknown = || Known { knows_choices: !self.has_gaps.load(SeqCst), ..Known::default() };
        self.shard(key).get(&key).map_or_else(unknown, Entry::known)
    }

    /// A reader's whole history and their choices.
    pub fn load<S: Source>(&self, id: &Id, source: &S) -> Result<Known, S::Error> {
        let key = id.fingerprint();
        let mut shard = self.shard(key);
        if !self.has_gaps.load(SeqCst) && !shard.contains_key(&key) {
            return Ok(Known::default());
        }
        let entry = self.entry(&mut shard, key);
        let (mut known, is_whole) = (entry.known(), entry.coverage == Coverage::Whole);
        drop(shard);
        if is_whole && known.knows_choices {
            return Ok(known);
        }

        let (mark, revision, mut history) = (self.mark.load(SeqCst), known.revision, None);
        if !is_whole {
            let actions = source.histories(&[id], mark, usize::MAX)?.concat();
            known.reader = history.insert(Loaded::of(&actions)).history.reader();
            known.revision = self.tick();
            self.loads.fetch_add(1, SeqCst);
        }
        if !known.knows_choices {
            known.choices = source.choices(id)?.shared();
        }
        let is_untouched = |entry: &&mut Entry| entry.revision == revision && entry.recorded <= mark;
        if let Some(entry) = self.shard(key).get_mut(&key).filter(is_untouched) {
            entry.choices.clone_from(&known.choices);
            entry.knows_choices = true;
            if let Some(history) = history {
                self.replace(entry, history, Coverage::Whole, known.revision);
            }
        }
        Ok(known)
    }

    /// Loads the recent past of those of these readers who are not in memory, so that they count as any other.
    pub fn load_recent<'a, S: Source>(
        &self,
        ids: impl Iterator<Item = &'a Id>,
        source: &S,
    ) -> Result<(), S::Error> {
        if !self.has_gaps.load(SeqCst) {
            return Ok(());
        }
        let is_missing = |id: &&Id| {
            let key = id.fingerprint();
            self.shard(key).get(&key).is_none_or(|entry| entry.coverage == Coverage::Nothing)
        };
        let missing = Vec::from_iter(HashSet::from_iter(ids.filter(is_missing)));
        if missing.is_empty() {
            return Ok(());
        }
        for (id, actions) in
            missing.iter().zip(source.histories(&missing, self.mark.load(SeqCst), RECENT_ACTIONS)?)
        {
            let (key, history) = (id.fingerprint(), Loaded::of(&actions));
            let coverage = if actions.len() < RECENT_ACTIONS { Coverage::Whole } else { Coverage::Recent };
            let mut shard = self.shard(key);
            let entry = self.entry(&mut shard, key);
            if entry.coverage < coverage {
                self.replace(entry, history, coverage, self.tick());
            }
        }
        Ok(())
    }

    /// Records an action of the batch that ends at `mark`, after showing `observe` the reader as they were.
    pub fn record<T>(
        &self,
        key: ReaderKey,
        action: &Action,
        mark: Mark,
        observe: impl FnOnce(&Reader) -> T,
    ) -> T {
        let mut shard = self.shard(key);
        let entry = self.entry(&mut shard, key);
        let observed = observe(&entry.history.reader());
        self.interactions.fetch_sub(entry.history.len(), SeqCst);
        entry.history.record(action);
        entry.since = entry.since.min(action.time);
        self.interactions.fetch_add(entry.history.len(), SeqCst);
        entry.coverage = entry.coverage.max(Coverage::Recent);
        entry.revision = self.tick();
        entry.recorded = mark;
        observed
    }

    pub fn set_mark(&self, mark: Mark) {
        self.mark.store(mark, SeqCst);
    }

    /// Says that events have been left out, so that a reader who is not in memory may not be new.
    pub fn note_gaps(&self) {
        self.has_gaps.store(true, SeqCst);
    }

    /// Has a reader loaded again for their next list. Until then, what is held still tells their repeats.
    pub fn outdate_history(&self, key: ReaderKey) {
        self.outdate(key, |entry| entry.coverage = entry.coverage.min(Coverage::Recent));
    }

    pub fn outdate_choices(&self, key: ReaderKey) {
        self.outdate(key, |_| {});
    }

    pub fn forget(&self, key: ReaderKey) {
        if let Some(entry) = self.shard(key).remove(&key) {
            self.note_removed(&entry);
        }
    }

    /// Evicts the readers who hold an action from before `time`, or for whom one may be on its way from the source.
    pub fn forget_before(&self, time: Timestamp) {
        self.note_gaps();
        let is_outdated = |entry: &Entry| entry.since < time || entry.coverage < Coverage::Whole;
        for shard in &self.shards {
            shard
                .lock()
                .extract_if(|_, entry| is_outdated(entry))
                .for_each(|(_, entry)| self.note_removed(&entry));
        }
    }

    pub fn keys_where(&self, is_wanted: impl Fn(ReaderKey) -> bool) -> Vec<ReaderKey> {
        let mut keys = Vec::new();
        for shard in &self.shards {
            keys.extend(shard.lock().keys().copied().filter(|&key| is_wanted(key)));
        }
        keys
    }

    /// Evicts the readers who have been idle longest, a shard at a time, until the rest are within the limits.
    pub fn trim(&self, limits: &settings::Readers) {
        while self.len() > limits.max_cached || self.interactions.load(SeqCst) > limits.max_contacts {
            self.note_gaps();
            let mut shard = self.shards[self.next_to_trim.fetch_add(1, SeqCst) % SHARDS].lock();
            let now = self.ticks.load(SeqCst) as u32;
            let idleness = |entry: &Entry| now.wrapping_sub(entry.used);
            let mut idle = Vec::from_iter(shard.values().map(idleness));
            if let Some(last) = idle.len().checked_sub(1) {
                let cutoff = *idle.select_nth_unstable(last - last / 8).1;
                for (_, entry) in shard.extract_if(|_, entry| idleness(entry) >= cutoff) {
                    self.note_removed(&entry);
                }
            }
        }
    }

    fn outdate(&self, key: ReaderKey, change: impl FnOnce(&mut Entry)) {
        let mut shard = self.shard(key);
        if self.has_gaps.load(SeqCst) && !shard.contains_key(&key) {
            return;
        }
        let entry = self.entry(&mut shard, key);
        change(entry);
        entry.revision = self.tick();
        entry.knows_choices = false;
        // While the store is away, lists go by what is held. Old mutes are then better than none, but old feeds are not.
        if let Some(choices) = &mut entry.choices {
            Arc::make_mut(choices).feeds = Subscriptions::default();
        }
    }

    fn shard(&self, key: ReaderKey) -> MutexGuard<'_, HashMap<ReaderKey, Entry>> {
        self.shards[key as usize % SHARDS].lock()
    }

    /// A reader's entry, which is made if need be, and counts as used.
    fn entry<'a>(&self, shard: &'a mut HashMap<ReaderKey, Entry>, key: ReaderKey) -> &'a mut Entry {
        let now = self.tick();
        let entry = shard.entry(key).or_insert_with(|| {
            self.readers.fetch_add(1, SeqCst);
            let is_new = !self.has_gaps.load(SeqCst);
            Entry {
                history: History::of(&[]),
                since: Timestamp::MAX,
                choices: None,
                coverage: if is_new { Coverage::Whole } else { Coverage::Nothing },
                knows_choices: is_new,
                recorded: 0,
                revision: now,
                used: 0,
            }
        });
        entry.used = now as u32;
        entry
    }

    fn tick(&self) -> u64 {
        self.ticks.fetch_add(1, SeqCst)
    }

    fn replace(&self, entry: &mut Entry, loaded: Loaded, coverage: Coverage, revision: u64) {
        let Loaded { history, since } = loaded;
        self.interactions.fetch_add(history.len(), SeqCst);
        self.interactions.fetch_sub(entry.history.len(), SeqCst);
        entry.history = history;
        entry.since = since;
        entry.coverage = coverage;
        entry.revision = revision;
    }

    fn note_removed(&self, entry: &Entry) {
        self.readers.fetch_sub(1, SeqCst);
        self.interactions.fetch_sub(entry.history.len(), SeqCst);
    }
}

impl Loaded {
    /// From actions that are oldest first.
    fn of(actions: &[Action]) -> Self {
        Self {
            history: History::of(actions),
            since: actions.first().map_or(Timestamp::MAX, |first| first.time),
        }
    }
}

impl Entry {
    fn known(&self) -> Known {
        Known {
            reader: self.history.reader(),
            revision: self.revision,
            choices: self.choices.clone(),
            knows_choices: self.knows_choices,
        }
    }
}
