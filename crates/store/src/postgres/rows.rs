//! Turning rows into records, and records into the arrays that statements take.

use std::num::NonZeroU32;

use newsvane_records::{Action, Event, FeedId, Id, Timestamp};
use tokio_postgres::Row;
use tokio_postgres::types::FromSqlOwned;

use crate::Result;
use crate::codes::{damaged, fingerprint, kind_of_code};
use crate::tables::{ArticleRow, ChoiceRow, Document};

/// One field of every item.
pub fn column<'a, T, U>(items: &'a [T], field: impl Fn(&'a T) -> U) -> Vec<U> {
    items.iter().map(field).collect()
}

/// The fingerprints and the bytes of ids.
pub fn id_columns<'a>(ids: impl Iterator<Item = &'a Id>) -> (Vec<i64>, Vec<&'a [u8]>) {
    ids.map(|id| (fingerprint(id), id.as_bytes())).unzip()
}

pub fn first<T: FromSqlOwned>(row: &Row) -> Result<T> {
    Ok(row.try_get(0)?)
}

pub fn choice(row: &Row) -> Result<ChoiceRow> {
    let string = |column| String::from_utf8(row.try_get(column)?).map_err(damaged);
    Ok((string(0)?, string(1)?, row.try_get(2)?))
}

/// From the columns number, first_seen and entry.
pub fn article(row: &Row) -> Result<ArticleRow> {
    Ok(ArticleRow {
        number: row.try_get(0)?,
        first_seen: Timestamp::from_millis(row.try_get(1)?),
        entry: row.try_get::<_, Option<i64>>(2)?.map(Timestamp::from_millis),
    })
}

/// The query that [`document`] reads, from its `FROM` on.
macro_rules! select_documents {
    ($rest:literal) => {
        concat!(
            "SELECT a.number, a.first_seen, a.entry, a.id, (SELECT json FROM article_texts WHERE article = a.number),
                    ARRAY (SELECT feed FROM entries e WHERE article = a.number AND e.place IS NOT NULL ORDER BY e.place),
                    (SELECT numbers FROM usable_embeddings WHERE article = a.number) ",
            $rest
        )
    };
}
pub(super) use select_documents;

pub fn document(row: &Row) -> Result<Document> {
    let feeds = row.try_get::<_, Vec<i64>>(5)?.into_iter().map(FeedId).collect();
    Ok(Document {
        row: article(row)?,
        id: required_id(row, 3)?,
        json: row.try_get(4)?,
        feeds,
        embedding: row.try_get(6)?,
    })
}

/// The query that [`event`] reads, with the rest of its clauses.
macro_rules! select_events {
    ($rest:literal) => {
        concat!(
            "SELECT number, (SELECT id FROM readers r WHERE r.number = reader),
                    (SELECT id FROM articles a WHERE a.number = article), kind, time, list, placement, seconds,
                    position, id, uncounted
             FROM events ",
            $rest
        )
    };
}
pub(super) use select_events;

pub fn event(row: &Row) -> Result<Event> {
    Ok(Event {
        reader: id(row, 1)?,
        article: required_id(row, 2)?,
        kind: kind_of_code(row.try_get::<_, i16>(3)?.into())?,
        time: Timestamp::from_millis(row.try_get(4)?),
        list: id(row, 5)?,
        placement: text(row, 6)?.map(Into::into),
        seconds: row.try_get(7)?,
        position: row
            .try_get::<_, Option<i64>>(8)?
            .and_then(|number| NonZeroU32::new(number.try_into().ok()?)),
        id: id(row, 9)?,
        uncounted: row.try_get(10)?,
    })
}

/// From the columns after the first.
pub fn action(row: &Row) -> Result<Action> {
    Ok(Action {
        article: row.try_get::<_, i64>(1)?.cast_unsigned(),
        kind: kind_of_code(row.try_get::<_, i16>(2)?.into())?,
        time: Timestamp::from_millis(row.try_get(3)?),
        is_listed: row.try_get::<_, i64>(4)? != 0,
    })
}

fn text(row: &Row, column: usize) -> Result<Option<&str>> {
    row.try_get::<_, Option<&[u8]>>(column)?.map(str::from_utf8).transpose().map_err(damaged)
}

fn id(row: &Row, column: usize) -> Result<Option<Id>> {
    text(row, column)?.map(str::parse).transpose().map_err(damaged)
}

pub fn required_id(row: &Row, column: usize) -> Result<Id> {
    text(row, column)?.unwrap_or_default().parse().map_err(damaged)
}
