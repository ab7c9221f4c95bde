//! A whole log, held compactly and in time order.

use std::num::NonZeroU32;

use foldhash::{HashMap, HashSet};
use newsvane_records::{Article, Event, Id, Kind, Timestamp};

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
        }
    }
}

/// Collects the records of a [`Log`], in any order.
#[derive(Default)]
pub struct LogBuilder {
    log: Log,
    judgements: Vec<(Id, Id)>,
    labels: Vec<(Id, Id)>,
}

impl LogBuilder {
    /// Adds an article, or replaces the one with its id.
    pub fn add_article(&mut self, article: Article) {
        let number = self.number(&article.id);
        self.log.articles[number as usize] = article;
    }

    /// Adds an event. An article that only events name joins the catalogue without text.
    pub fn add_event(&mut self, event: &Event) {
        let row = Row {
            time: event.time,
            article: self.number(&event.article),
            reader: event.reader.as_ref().map(|reader| self.log.readers.intern(reader)),
            kind: event.kind,
            list: event.list.as_ref().map(|list| self.log.labels.intern(list)),
            placement: event.placement.as_ref().map(|placement| self.log.labels.intern(placement)),
            seconds: event.seconds,
        };
        self.log.rows.push(row);
    }

    /// Records that `article` is relevant to a reader or topic.
    pub fn add_judgement(&mut self, topic: Id, article: Id) {
        self.judgements.push((topic, article));
    }

    /// Records a data set's own topic for an article. Labels stand in for judgements where there are none.
    pub fn add_label(&mut self, topic: Id, article: Id) {
        self.labels.push((topic, article));
    }

    /// Records where the data set's publisher starts its test period.
    pub fn set_official_split(&mut self, time: Timestamp) {
        self.log.official_split = Some(time);
    }

    /// Puts the events in time order and drops the repeats, as a store would.
    pub fn finish(self) -> Log {
        let Self { mut log, judgements, labels } = self;
        log.rows.sort_by_key(|row| row.time);
        drop_repeats(&mut log.rows);
        log.rows.chunk_by_mut(|a, b| a.time == b.time).for_each(bring_lists_together);
        for (topic, article) in if judgements.is_empty() { labels } else { judgements } {
            if let Some(number) = log.number_of(&article) {
                log.judgements.entry(topic).or_default().push(number);
            }
        }
        log
    }

    fn number(&mut self, article: &Id) -> ArticleNumber {
        self.log.number_of(article).unwrap_or_else(|| {
            let number = self.log.articles.len() as ArticleNumber;
            self.log.numbers.insert(article.clone(), number);
            self.log.articles.push(Article::new(article.clone()));
            number
        })
    }
}

fn drop_repeats(rows: &mut Vec<Row>) {
    let mut instant = None;
    let mut seen = HashSet::default();
    rows.retain(|row| {
        if instant.replace(row.time) != Some(row.time) {
            seen.clear();
            // One crowded instant must not make every later one slow to clear.
            seen.shrink_to(256);
        }
        seen.insert((row.reader, row.article, row.kind, row.list))
    });
}

/// Lists shown at the same instant may be interleaved in a file. Each moves up to its first row.
fn bring_lists_together(rows: &mut [Row]) {
    if rows.iter().all(|row| row.list.is_none() || row.is_in_list_with(&rows[0])) {
        return;
    }
    let mut starts = HashMap::default();
    let mut placed: Vec<(usize, Row)> = (rows.iter().enumerate())
        .map(|(at, row)| (row.list.map_or(at, |list| *starts.entry((row.reader, list)).or_insert(at)), *row))
        .collect();
    placed.sort_by_key(|(start, _)| *start);
    for (row, (_, sorted)) in rows.iter_mut().zip(placed) {
        *row = sorted;
    }
}
