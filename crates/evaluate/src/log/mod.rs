//! A whole log, held compactly and in time order.

mod builder;
mod own_feeds;

use std::num::NonZeroU32;

use foldhash::HashMap;
use newsvane_records::{Article, Event, Id, Kind, Timestamp};

pub use self::builder::LogBuilder;

/// An article's place in its log's catalogue.
pub(crate) type ArticleNumber = u32;

/// The number that stands for a reader, a list or a placement.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Name(NonZeroU32);

impl Name {
    pub fn index(self) -> usize {
        self.0.get() as usize - 1
    }
}

#[derive(Default)]
struct Names(indexmap::IndexSet<Box<str>, foldhash::fast::RandomState>);

impl Names {
    fn intern(&mut self, text: &str) -> Name {
        let index = self.0.get_index_of(text).unwrap_or_else(|| self.0.insert_full(text.into()).0);
        Name(NonZeroU32::MIN.saturating_add(index as u32))
    }

    fn text(&self, name: Name) -> &str {
        &self.0[name.index()]
    }

    fn id(&self, name: Name) -> Id {
        self.text(name).parse().expect("the name was made from an id")
    }
}

/// An event at a third of its usual size, since the large data sets have hundreds of millions.
#[derive(Clone, Copy)]
pub(crate) struct Row {
    pub time: Timestamp,
    pub reader: Option<Name>,
    pub article: ArticleNumber,
    pub kind: Kind,
    pub list: Option<Name>,
    placement: Option<Name>,
    seconds: Option<f32>,
    position: Option<NonZeroU32>,
    uncounted: bool,
}

impl Row {
    /// Whether both rows belong to one showing of one list.
    pub fn is_in_list_with(&self, other: &Self) -> bool {
        self.list.is_some() && (self.list, self.reader, self.time) == (other.list, other.reader, other.time)
    }
}

/// Articles, events and relevance judgements, ready to be replayed. A [`LogBuilder`] makes one.
#[derive(Default)]
pub struct Log {
    pub(crate) articles: Vec<Article>,
    pub(crate) rows: Vec<Row>,
    /// The relevant articles of each reader or topic.
    pub(crate) judgements: indexmap::IndexMap<Id, Vec<ArticleNumber>>,
    pub(crate) official_split: Option<Timestamp>,
    numbers: HashMap<Id, ArticleNumber>,
    readers: Names,
    labels: Names,
}

impl Log {
    pub(crate) fn article(&self, number: ArticleNumber) -> &Article {
        &self.articles[number as usize]
    }

    pub(crate) fn number_of(&self, article: &str) -> Option<ArticleNumber> {
        self.numbers.get(article).copied()
    }

    pub(crate) fn ids(&self, articles: &[ArticleNumber]) -> Vec<Id> {
        articles.iter().map(|&number| self.article(number).id.clone()).collect()
    }

    pub(crate) fn reader_count(&self) -> usize {
        self.readers.0.len()
    }

    pub(crate) fn reader_id(&self, reader: Name) -> Id {
        self.readers.id(reader)
    }

    pub(crate) fn list_id(&self, list: Name) -> Id {
        self.labels.id(list)
    }

    /// Each reader's number of reads, by [`Name::index`].
    pub(crate) fn reads_by_reader(&self) -> Vec<usize> {
        let mut reads = vec![0; self.reader_count()];
        for reader in self.rows.iter().filter(|row| row.kind == Kind::Read).filter_map(|row| row.reader) {
            reads[reader.index()] += 1;
        }
        reads
    }

    pub(crate) fn has_text(&self) -> bool {
        self.articles.iter().any(|article| {
            article.title.is_some()
                || article.summary.is_some()
                || article.body.is_some()
                || !article.tags.is_empty()
        })
    }

    pub(crate) fn event(&self, row: &Row) -> Event {
        Event {
            reader: row.reader.map(|reader| self.reader_id(reader)),
            article: self.article(row.article).id.clone(),
            kind: row.kind,
            time: row.time,
            list: row.list.map(|list| self.list_id(list)),
            placement: row.placement.map(|placement| self.labels.text(placement).into()),
            seconds: row.seconds,
            position: row.position,
            id: None,
            uncounted: row.uncounted,
        }
    }
}
