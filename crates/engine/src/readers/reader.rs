use newsvane_records::{Action, Kind, Timestamp};

use super::Interaction;
use crate::corpus::ArticleKey;
use crate::math::{DAY, halved};

/// How many of a reader's last reads are kept in order.
pub(crate) const RECENT_READS: usize = 16;

/// One reader's events, folded together.
#[derive(Clone, Debug, Default)]
pub(crate) struct Reader {
    /// In order of key.
    interactions: Vec<Interaction>,
    /// The latest reads of distinct articles, oldest first.
    recent_reads: Vec<Read>,
    /// The number of distinct articles read.
    pub reads: u32,
    /// Distinct reads, halving daily.
    pace: f32,
    pub last_active: Timestamp,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Read {
    pub article: ArticleKey,
    pub time: Timestamp,
}

impl Reader {
    /// From a whole history, oldest first.
    pub fn of(actions: impl Iterator<Item = Action> + Clone) -> Self {
        // Every interaction is made first, as inserting them one by one would be quadratic.
        let mut interactions = Vec::from_iter(actions.clone().map(|action| Interaction::new(action.article)));
        interactions.sort_unstable_by_key(|interaction| interaction.article);
        interactions.dedup_by_key(|interaction| interaction.article);
        interactions.shrink_to(interactions.len() + RECENT_READS);
        let recent_reads = Vec::with_capacity(interactions.len().min(RECENT_READS));
        let mut reader = Self { interactions, recent_reads, ..Self::default() };
        actions.for_each(|action| reader.record(&action));
        reader
    }

    pub fn interactions(&self) -> &[Interaction] {
        &self.interactions
    }

    pub fn interaction(&self, article: ArticleKey) -> Option<&Interaction> {
        self.position(article).ok().map(|position| &self.interactions[position])
    }

    /// The last reads, latest first.
    pub fn recent_reads(&self) -> impl ExactSizeIterator<Item = Read> + Clone {
        self.recent_reads.iter().rev().copied()
    }

    /// The reads of the session that is going on at `now`, latest first. A pause of `gap` seconds ends a session.
    pub fn session(&self, now: Timestamp, gap: f64) -> impl Iterator<Item = Read> {
        self.recent_reads().scan(now, move |later, read| {
            (std::mem::replace(later, read.time).seconds_since(read.time) < gap).then_some(read)
        })
    }

    /// How many of the last reads came after `time`.
    pub fn reads_since(&self, time: Timestamp) -> usize {
        self.recent_reads.len() - self.recent_reads.partition_point(|read| read.time <= time)
    }

    /// About how many distinct articles the reader has been reading a day.
    pub fn reads_per_day(&self, now: Timestamp) -> f32 {
        self.pace_at(now) * std::f32::consts::LN_2
    }

    pub fn record(&mut self, action: &Action) {
        let article = action.article;
        let position = self.position(article).unwrap_or_else(|position| {
            // Doubling would leave a quarter of all readers' memory unused.
            if self.interactions.len() == self.interactions.capacity() {
                self.interactions.reserve_exact(self.interactions.len() / 4 + 2);
            }
            self.interactions.insert(position, Interaction::new(article));
            position
        });
        let was_read = self.interactions[position].is_read;
        self.interactions[position].record(action);
        self.last_active = self.last_active.max(action.time);
        if action.kind == Kind::Read {
            self.reads += u32::from(!was_read);
            // A read that comes late has faded as much as if it had come in time.
            let lateness = self.recent_reads.last().map_or(0.0, |last| last.time.seconds_since(action.time));
            let added = if was_read { 0.0 } else { halved(lateness, DAY) as f32 };
            self.pace = self.pace_at(action.time) + added;
            self.note_read(Read { article, time: action.time });
        }
    }

    fn position(&self, article: ArticleKey) -> Result<usize, usize> {
        self.interactions.binary_search_by_key(&article, |interaction| interaction.article)
    }

    fn pace_at(&self, now: Timestamp) -> f32 {
        self.recent_reads
            .last()
            .map_or(0.0, |last| self.pace * halved(now.seconds_since(last.time), DAY) as f32)
    }

    fn note_read(&mut self, mut read: Read) {
        if let Some(position) = self.recent_reads.iter().position(|earlier| earlier.article == read.article) {
            read.time = read.time.max(self.recent_reads.remove(position).time);
        }
        let position = self.recent_reads.partition_point(|earlier| earlier.time <= read.time);
        if self.recent_reads.len() < RECENT_READS {
            self.recent_reads.insert(position, read);
        } else if position > 0 {
            self.recent_reads[0] = read;
            self.recent_reads[..position].rotate_left(1);
        }
    }
}
