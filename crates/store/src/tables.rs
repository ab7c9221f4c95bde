//! What a database has to supply. These operations hold no rules, and take batches where speed matters.

use std::io::{self, Read, Write};
use std::ops::Range;
use std::path::Path;

use newsvane_records::{Action, Event, FeedId, Id, Kind, Timestamp};

use crate::codes::fingerprint;
use crate::embeddings::tables::EmbeddingTables;
use crate::erasure::tables::ErasureTables;
use crate::feeds::tables::FeedTables;
use crate::{Position, Presence, Result};

/// The number that stands for an id, or that orders events by arrival. Numbers start at 1.
pub type Number = i64;

/// The reader of events that have none, and of the site's subscriptions.
pub const NOBODY: Number = 0;

/// A place in a scan by time: the time and number of the last row seen.
pub type Mark = (Timestamp, Number);

/// What is known of an article's id, whether or not the article itself is stored.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ArticleRow {
    pub number: Number,
    pub first_seen: Timestamp,
    /// When a replay hands the article over. Only a stored article has this.
    pub entry: Option<Timestamp>,
}

/// An article's row with its id, its JSON, the feeds that carry it and any usable computed vector.
pub struct Document {
    pub row: ArticleRow,
    pub id: Id,
    pub json: Option<String>,
    pub feeds: Vec<FeedId>,
    pub embedding: Option<Vec<u8>>,
}

/// An event with its ids interned.
pub struct EventRow<'a> {
    pub reader: Number,
    pub article: Number,
    pub event: &'a Event,
}

impl EventRow<'_> {
    /// What tells it from others of the same reader, article, kind and time: the fingerprint of its list or, as
    /// events with no reader may be anybody's, of their id. It is 0 where there is neither.
    pub fn list_fingerprint(&self) -> i64 {
        let own_id = self.event.id.as_ref().filter(|_| self.reader == NOBODY);
        own_id.or(self.event.list.as_ref()).map_or(0, fingerprint)
    }

    pub fn id_fingerprint(&self) -> Option<i64> {
        self.event.id.as_ref().map(fingerprint)
    }
}

/// A choice as it is stored: kind, key and JSON.
pub type ChoiceRow = (String, String, String);

/// Writes a snapshot's bytes.
pub type Contents<'a> = Box<dyn FnOnce(&mut dyn Write) -> io::Result<()> + 'a>;

pub trait Database: Send + Sync {
    /// Starts a transaction that sees one moment and holds up no writer.
    fn read(&self) -> Result<Box<dyn Tables>>;
    /// Starts a transaction that may write, once no other is open. Dropping it rolls it back.
    fn write(&self) -> Result<Box<dyn Tables>>;
    /// The position of the latest change, as cheaply as it can be had.
    fn head(&self) -> Result<Position>;
    /// Takes a duty if no other process has it, and says whether this one has it now.
    fn leads(&self, duty: &str) -> Result<bool>;
    /// Takes up a role, beside any other process that has it.
    fn attend(&self, role: &str) -> Result<Presence>;
    fn is_attended(&self, role: &str) -> Result<bool>;
    /// Fails if there is no room for another server. If room is limited, it gives this one's claim to it.
    fn admit_server(&self) -> Result<Option<Presence>>;
    /// Does the housekeeping that a commit would otherwise have to, and waits for nobody. Says whether its
    /// write-ahead log has grown long.
    fn checkpoint(&self) -> Result<bool>;
    /// Removes every trace of deleted rows from the files.
    fn scrub(&self) -> Result<()>;
    /// Copies one moment of the data to a new store in `folder`.
    fn back_up(&self, folder: &Path) -> Result<()>;
    /// Waits until no other thread or process is saving snapshots, and keeps them from it.
    fn lock_snapshots(&self) -> Result<Presence>;
    /// Replaces a snapshot whole.
    fn put_snapshot(&self, name: &str, write: Contents) -> Result<()>;
    /// A snapshot's bytes, and their number.
    fn snapshot(&self, name: &str) -> Result<Option<(Box<dyn Read>, usize)>>;
    fn snapshot_names(&self) -> Result<Vec<String>>;
    fn delete_snapshot(&self, name: &str) -> Result<()>;
}

pub trait Tables: EmbeddingTables + ErasureTables + FeedTables + Send {
    /// Returns once the transaction is on disk.
    fn commit(self: Box<Self>) -> Result<()>;
    /// A random number that tells this store from any other, its backups included.
    fn identity(&self) -> Result<i64>;

    fn append_changes(&self, changes: &[String]) -> Result<()>;
    /// The position of the latest change up to this one or, if none is left, of the last that was trimmed.
    fn last_change(&self, through: Position) -> Result<Position>;
    fn changes_after(&self, position: Position, limit: usize) -> Result<Vec<(Position, String)>>;
    /// Deletes the first `limit` changes up to a position, but for the latest `kept` of those. Counts them.
    fn trim_changes(&self, behind: Position, kept: usize, limit: usize) -> Result<usize>;

    fn reader_number(&self, id: &Id) -> Result<Option<Number>>;
    /// The numbers of distinct ids, of which the unknown are added.
    fn intern_readers(&self, ids: &[&Id]) -> Result<Vec<Number>>;
    /// Removes the id with its events and choices. The number is never used again.
    fn delete_reader(&self, reader: Number) -> Result<()>;
    /// Whether the reader has any event, choice or subscription.
    fn reader_has_data(&self, reader: Number) -> Result<bool>;

    /// The rows of distinct ids, of which the unknown are added as first seen at the time given.
    fn intern_articles(&self, ids: &[(&Id, Timestamp)]) -> Result<Vec<ArticleRow>>;
    fn update_articles(&self, rows: &[ArticleRow]) -> Result<()>;
    /// Stores each article's JSON, or deletes it where there is none.
    fn set_documents(&self, documents: &[(Number, Option<String>)]) -> Result<()>;
    /// Those of the ids that are known, in the order given.
    fn documents_by_id(&self, ids: &[&Id]) -> Result<Vec<Document>>;
    fn documents_by_number(&self, numbers: &[Number]) -> Result<Vec<Document>>;
    fn documents_by_fingerprint(&self, fingerprints: &[i64]) -> Result<Vec<Document>>;
    /// Stored articles in order of entry.
    fn documents_after(&self, mark: Mark, limit: usize) -> Result<Vec<Document>>;
    /// The entry of the stored article that `count` others come after.
    fn entry_before_latest(&self, count: usize) -> Result<Option<Timestamp>>;

    /// Adds the events that are not stored yet. Gives their count, and a range that holds only their numbers.
    fn insert_events(&self, rows: &[EventRow]) -> Result<(usize, Range<Number>)>;
    /// Stops indexing events, and so refusing repeats, if after `added` of them a rebuild would be quicker.
    /// If it does, it gives the indexes' definitions. It must not hold up other transactions' reads.
    fn suspend_event_indexes(&self, added: usize) -> Result<Option<Vec<String>>>;
    /// Ends that, and deletes and counts the repeats that came in meanwhile.
    fn rebuild_event_indexes(&self, definitions: &[String]) -> Result<usize>;
    /// In order of time, and then of arrival, as are the next two.
    fn events_in(&self, numbers: Range<Number>) -> Result<Vec<Event>>;
    fn events_of(&self, reader: Number) -> Result<Vec<Event>>;
    fn events_after(&self, mark: Mark, limit: usize) -> Result<Vec<(Number, Event)>>;
    /// A reader's last events of one kind, the latest first.
    fn last_events_of(&self, reader: Number, kind: Kind, limit: usize) -> Result<Vec<Event>>;
    /// For each reader, their last events of those numbered below `before`, the latest first.
    fn last_actions_of_each(&self, readers: &[&Id], before: Number, limit: i64) -> Result<Vec<Vec<Action>>>;
    /// A number above every event's, and at or below that of any event yet to commit.
    fn next_event(&self) -> Result<Number>;
    /// The time of the event that `count` others come after.
    fn time_before_latest(&self, count: i64) -> Result<Option<Timestamp>>;
    fn latest_event(&self) -> Result<Option<Timestamp>>;
    fn count_events_since(&self, time: Timestamp) -> Result<u64>;
    /// Gives one reader's events to another, but for those that the other has already. Gives their count.
    fn move_events(&self, from: Number, to: Number) -> Result<usize>;
    fn delete_events(&self, reader: Number, article: Number, kind: Kind) -> Result<usize>;
    /// Deletes up to `limit` events from before `time`, and gives the reader of each.
    fn delete_events_before(&self, time: Timestamp, limit: usize) -> Result<Vec<Number>>;

    fn choice(&self, kind: &str, key: &str) -> Result<Option<String>>;
    /// The choices of one kind or of all, in order of kind and key.
    fn choices(&self, kind: Option<&str>) -> Result<Vec<ChoiceRow>>;
    fn set_choice(&self, kind: &str, key: &str, json: Option<&str>) -> Result<()>;
    /// The choices of one reader or of all, with the reader's id as the key.
    fn reader_choices(&self, reader: Option<Number>) -> Result<Vec<ChoiceRow>>;
    /// The fingerprints of the readers who have a choice or a subscription.
    fn choosers(&self) -> Result<Vec<i64>>;
    fn set_reader_choice(&self, reader: Number, kind: &str, json: Option<&str>) -> Result<()>;
}
