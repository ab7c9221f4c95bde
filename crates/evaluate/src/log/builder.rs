//! From records in any order to a log in the order of a store.

use foldhash::{HashMap, HashSet};
use newsvane_records::{Article, Event, Id, Kind, Timestamp};

use super::{ArticleNumber, Log, Name, Row};

/// Collects the records of a [`Log`], in any order.
#[derive(Default)]
pub struct LogBuilder {
    log: Log,
    judgements: Vec<(Id, Id)>,
    labels: Vec<(Id, Id)>,
    /// Of the events that have an id.
    identities: HashSet<(Option<Name>, ArticleNumber, Kind, u64)>,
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
            position: event.position,
            uncounted: event.uncounted,
        };
        let identity = event.id.as_ref().map(|id| (row.reader, row.article, row.kind, id.fingerprint()));
        if identity.is_none_or(|identity| self.identities.insert(identity)) {
            self.log.rows.push(row);
        }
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
        let Self { mut log, judgements, labels, .. } = self;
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
        // Alike events with no reader are different people's.
        row.reader.is_none() || seen.insert((row.reader, row.article, row.kind, row.list))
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
