//! A log as it would be if its readers followed private feeds: real people's choices, with no crowd to go by.

use foldhash::{HashMap, HashSet};
use indexmap::IndexSet;
use newsvane_records::{Article, Event, Id, Kind, Timestamp};

use super::{ArticleNumber, Log, LogBuilder, Name, Row};

/// So many readers are kept, of those who have read enough to learn from and too little to be crawlers.
const READERS: usize = 600;
const READS: std::ops::RangeInclusive<usize> = 10..=300;
/// Where a log has no lists, a read is a choice between its article and this many others.
const ALTERNATIVES: usize = 9;
/// Those are looked for among so many of the articles that were read last.
const LATELY_READ: usize = 5000;

/// Gives each reader their own copy of every article that they meet.
struct Copies<'a> {
    log: &'a Log,
    own: LogBuilder,
    /// An article's date, or else its first event if that is earlier.
    dates: HashMap<ArticleNumber, Timestamp>,
    met: HashSet<(Name, ArticleNumber)>,
}

impl Log {
    pub(crate) fn with_own_feeds(&self) -> Self {
        let has_lists = self.rows.iter().any(|row| row.kind == Kind::Shown);
        let chosen = self.some_readers();
        let mut copies = Copies {
            log: self,
            own: LogBuilder::default(),
            dates: HashMap::default(),
            met: HashSet::default(),
        };
        let mut lately_read: IndexSet<ArticleNumber, foldhash::fast::RandomState> = IndexSet::default();
        for (number, row) in self.rows.iter().enumerate() {
            let date =
                self.article(row.article).published.map_or(row.time, |published| published.min(row.time));
            copies.dates.entry(row.article).or_insert(date);
            match row.reader.filter(|reader| chosen.contains(reader)) {
                Some(reader) if has_lists || copies.met.contains(&(reader, row.article)) => {
                    copies.add(reader, row, None)
                }
                Some(reader) => copies.add_choice(reader, row, number, lately_read.iter().rev().copied()),
                None => {}
            }
            if !has_lists {
                lately_read.shift_remove(&row.article);
                lately_read.insert(row.article);
                if lately_read.len() == 2 * LATELY_READ {
                    lately_read.drain(..LATELY_READ);
                }
            }
        }
        Self { official_split: self.official_split, ..copies.own.finish() }
    }

    /// By a checksum of their ids, so that the choice is arbitrary and the same for anybody who repeats it.
    fn some_readers(&self) -> HashSet<Name> {
        let reads = self.reads_by_reader();
        let named = HashSet::from_iter(self.rows.iter().filter_map(|row| row.reader));
        let mut fit =
            Vec::from_iter(named.into_iter().filter(|reader| READS.contains(&reads[reader.index()])));
        fit.sort_by_cached_key(|&reader| (crc32fast::hash(self.readers.text(reader).as_bytes()), reader));
        fit.into_iter().take(READERS).collect()
    }
}

impl Copies<'_> {
    fn add_choice(
        &mut self,
        reader: Name,
        read: &Row,
        number: usize,
        latest: impl Iterator<Item = ArticleNumber>,
    ) {
        let unmet = latest.filter(|&other| other != read.article && !self.met.contains(&(reader, other)));
        let mut shown = Vec::from_iter(unmet.take(ALTERNATIVES).chain([read.article]));
        // Or its place would give the read away.
        shown.sort_by_cached_key(|&article| {
            crc32fast::hash(format!("{number} {}", self.log.article(article).id).as_bytes())
        });
        let list = Id::from(number as u64);
        for article in shown {
            self.add(reader, &Row { article, kind: Kind::Shown, ..*read }, Some(&list));
        }
        self.add(reader, read, Some(&list));
    }

    fn add(&mut self, reader: Name, row: &Row, list: Option<&Id>) {
        // Numbers, as two ids together could be too long for one.
        let id: Id =
            format!("{}/{}", reader.index(), row.article).parse().expect("it is short and not empty");
        if self.met.insert((reader, row.article)) {
            let published = self.dates.get(&row.article).copied();
            self.own.add_article(Article {
                id: id.clone(),
                published,
                ..self.log.article(row.article).clone()
            });
        }
        let event = self.log.event(row);
        self.own.add_event(&Event { article: id, list: list.cloned().or(event.list.clone()), ..event });
    }
}
