//! Running statements, and turning their rows into records.

use newsvane_records::{Action, Event, FeedId, Id, Timestamp};
use rusqlite::types::FromSql;
use rusqlite::{Params, Row};

use super::pool::Lease;
use crate::Result;
use crate::codes::{damaged, kind_of_code};
use crate::tables::{ArticleRow, ChoiceRow, Document, Mark};

impl Lease {
    /// Gives the number of rows changed.
    pub fn run(&self, sql: &str, parameters: impl Params) -> Result<usize> {
        Ok(self.prepare_cached(sql)?.execute(parameters)?)
    }

    /// The first column of the first row.
    pub fn value<T: FromSql>(&self, sql: &str, parameters: impl Params) -> Result<T> {
        Ok(self.prepare_cached(sql)?.query_row(parameters, |row| row.get(0))?)
    }

    pub fn rows<T>(&self, sql: &str, parameters: impl Params, read: fn(&Row) -> Result<T>) -> Result<Vec<T>> {
        self.prepare_cached(sql)?.query_and_then(parameters, read)?.collect()
    }

    /// The rows after `mark`: the rest of those at its time, or else those of later times.
    ///
    /// One query would start from the first row of that time for every page.
    pub fn page<T>(
        &self,
        [same, later]: [&str; 2],
        (time, number): Mark,
        limit: usize,
        read: fn(&Row) -> Result<T>,
    ) -> Result<Vec<T>> {
        let parameters = [time.millis(), number, limit as i64];
        let rest = self.rows(same, parameters, read)?;
        if rest.is_empty() { self.rows(later, parameters, read) } else { Ok(rest) }
    }
}

pub fn first<T: FromSql>(row: &Row) -> Result<T> {
    Ok(row.get(0)?)
}

pub fn choice(row: &Row) -> Result<ChoiceRow> {
    Ok((row.get(0)?, row.get(1)?, row.get(2)?))
}

/// From the columns number, first_seen and entry.
pub fn article(row: &Row) -> Result<ArticleRow> {
    let entry = row.get::<_, Option<i64>>(2)?.map(Timestamp::from_millis);
    Ok(ArticleRow { number: row.get(0)?, first_seen: Timestamp::from_millis(row.get(1)?), entry })
}

/// The query that [`document`] reads, with the rest of its clauses.
macro_rules! select_documents {
    ($rest:literal) => {
        concat!(
            "SELECT number, first_seen, entry, id, json,
                    (SELECT group_concat(feed ORDER BY place) FROM entries e
                     WHERE e.article = articles.number AND place IS NOT NULL),
                    (SELECT numbers FROM usable_embeddings u WHERE u.article = articles.number)
             FROM articles LEFT JOIN article_texts ON article = number ",
            $rest
        )
    };
}
pub(super) use select_documents;

pub fn document(row: &Row) -> Result<Document> {
    let feeds = text(row, 5)?.into_iter().flat_map(|numbers| numbers.split(','));
    let feeds = feeds.map(|number| number.parse().map(FeedId).map_err(damaged)).collect::<Result<_>>()?;
    Ok(Document {
        row: article(row)?,
        id: required_id(row, 3)?,
        json: row.get(4)?,
        feeds,
        embedding: row.get(6)?,
    })
}

/// The query that [`event`] reads, with the rest of its clauses.
macro_rules! select_events {
    ($rest:literal) => {
        concat!(
            "SELECT events.number, readers.id, articles.id, kind, time, list, placement, seconds,
                    position, events.id, uncounted FROM events
             LEFT JOIN readers ON readers.number = reader LEFT JOIN articles ON articles.number = article ",
            $rest
        )
    };
}
pub(super) use select_events;

pub fn event(row: &Row) -> Result<Event> {
    Ok(Event {
        reader: id(row, 1)?,
        article: required_id(row, 2)?,
        kind: kind_of_code(row.get(3)?)?,
        time: Timestamp::from_millis(row.get(4)?),
        list: id(row, 5)?,
        placement: text(row, 6)?.map(Into::into),
        seconds: row.get(7)?,
        position: row.get(8)?,
        id: id(row, 9)?,
        uncounted: row.get(10)?,
    })
}

pub fn action(row: &Row) -> Result<Action> {
    Ok(Action {
        article: row.get::<_, i64>(0)?.cast_unsigned(),
        kind: kind_of_code(row.get(1)?)?,
        time: Timestamp::from_millis(row.get(2)?),
        is_listed: row.get::<_, i64>(3)? != 0,
    })
}

fn text<'a>(row: &'a Row, column: usize) -> Result<Option<&'a str>> {
    row.get_ref(column)?.as_str_or_null().map_err(damaged)
}

fn id(row: &Row, column: usize) -> Result<Option<Id>> {
    text(row, column)?.map(str::parse::<Id>).transpose().map_err(damaged)
}

pub fn required_id(row: &Row, column: usize) -> Result<Id> {
    id(row, column)?.ok_or_else(|| damaged("an id is missing"))
}
