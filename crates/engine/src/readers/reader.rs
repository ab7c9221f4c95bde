use newsvane_records::{Event, Kind, Timestamp};
use serde::{Deserialize, Serialize};

use super::Contact;
use crate::catalogue::Slot;
use crate::math::{DAY, halved};

/// How many of a reader's last reads are kept in order.
pub(crate) const TRAIL: usize = 16;

/// One reader's events, folded together.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Reader {
    /// In slot order.
    contacts: Vec<Contact>,
    /// The latest reads of distinct articles, oldest first.
    trail: Vec<Read>,
    /// The number of distinct articles read.
    pub reads: u32,
    /// Distinct reads, halving daily.
    pace: f32,
    pub last_active: Timestamp,
    /// Changes with every event, and is never used again.
    pub revision: u64,
    /// There may be earlier events that are not in here.
    pub is_partial: bool,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Read {
    pub article: Slot,
    pub time: Timestamp,
}

impl Reader {
    /// From a whole history, oldest first.
    pub fn of(events: &[(Slot, &Event)]) -> Self {
        // Every contact has its place first, as inserting them one by one would be quadratic.
        let mut articles = Vec::from_iter(events.iter().map(|&(article, _)| article));
        articles.sort_unstable();
        articles.dedup();
        let mut reader =
            Self { contacts: articles.into_iter().map(Contact::new).collect(), ..Self::default() };
        events.iter().for_each(|&(article, event)| reader.record(article, event));
        reader
    }

    pub fn contacts(&self) -> &[Contact] {
        &self.contacts
    }

    pub fn contact(&self, article: Slot) -> Option<&Contact> {
        self.place(article).ok().map(|place| &self.contacts[place])
    }

    /// The last reads, latest first.
    pub fn trail(&self) -> impl ExactSizeIterator<Item = Read> + Clone {
        self.trail.iter().rev().copied()
    }

    /// The reads of the visit that is going on at `now`, latest first. A pause of `gap` seconds ends a visit.
    pub fn visit(&self, now: Timestamp, gap: f64) -> impl Iterator<Item = Read> {
        self.trail().scan(now, move |later, read| {
            (std::mem::replace(later, read.time).seconds_since(read.time) < gap).then_some(read)
        })
    }

    /// How many of the last reads came after `time`.
    pub fn reads_since(&self, time: Timestamp) -> usize {
        self.trail.len() - self.trail.partition_point(|read| read.time <= time)
    }

    /// About how many distinct articles the reader has been reading a day.
    pub fn reads_per_day(&self, now: Timestamp) -> f32 {
        self.pace_at(now) * std::f32::consts::LN_2
    }

    pub fn record(&mut self, article: Slot, event: &Event) {
        let place = self.place(article).unwrap_or_else(|place| {
            self.contacts.insert(place, Contact::new(article));
            place
        });
        let was_read = self.contacts[place].is_read;
        self.contacts[place].record(event);
        self.last_active = self.last_active.max(event.time);
        if event.kind == Kind::Read {
            self.reads += u32::from(!was_read);
            self.pace = self.pace_at(event.time) + f32::from(!was_read);
            self.extend_trail(Read { article, time: event.time });
        }
    }

    fn place(&self, article: Slot) -> Result<usize, usize> {
        self.contacts.binary_search_by_key(&article, |contact| contact.article)
    }

    fn pace_at(&self, now: Timestamp) -> f32 {
        self.trail.last().map_or(0.0, |last| self.pace * halved(now.seconds_since(last.time), DAY) as f32)
    }

    fn extend_trail(&mut self, mut read: Read) {
        if let Some(place) = self.trail.iter().position(|earlier| earlier.article == read.article) {
            read.time = read.time.max(self.trail.remove(place).time);
        }
        let place = self.trail.partition_point(|earlier| earlier.time <= read.time);
        if self.trail.len() < TRAIL {
            self.trail.insert(place, read);
        } else if place > 0 {
            self.trail[0] = read;
            self.trail[..place].rotate_left(1);
        }
    }
}
