use std::ops::Range;

use tokio_postgres::Row;

use super::connection::{PROMPT, UNHURRIED};
use super::pool::Lease;
use super::rows::{self, column};
use super::tables::unless_empty;
use crate::embeddings::tables::{self, EmbeddingRow, EmbeddingTables, SELECT_SPACE};
use crate::tables::Number;
use crate::{Result, Space};

impl EmbeddingTables for Lease {
    fn space(&self) -> Result<Space> {
        let space = |row: &Row| Ok(tables::space(row.try_get(0)?, row.try_get(1)?, row.try_get(2)?));
        Ok(self.rows(SELECT_SPACE, &[], space)?.pop().unwrap_or_default())
    }

    fn set_space(&self, model: Option<&str>, listed_from: Option<Number>) -> Result<()> {
        self.run("UPDATE store SET model = $1, listed_from = $2", &[&model, &listed_from]).map(drop)
    }

    fn set_supplied(&self, lengths: &[(Number, Option<i64>)]) -> Result<()> {
        let sql = "WITH gone AS (DELETE FROM supplied_embeddings WHERE article = ANY ($3))
                   INSERT INTO supplied_embeddings SELECT * FROM unnest($1::bigint[], $2::bigint[])
                   ON CONFLICT (article) DO UPDATE SET length = excluded.length";
        let (some, none): (Vec<&_>, Vec<&_>) = lengths.iter().partition(|(_, length)| length.is_some());
        let [articles, gone] = [&some, &none].map(|rows| column(rows, |row| row.0));
        unless_empty(lengths, || self.run(sql, &[&articles, &column(&some, |row| row.1), &gone]).map(drop))
    }

    fn supplied(&self, limit: i64) -> Result<Vec<Number>> {
        self.rows("SELECT article FROM supplied_embeddings ORDER BY article LIMIT $1", &[&limit], rows::first)
    }

    fn count_supplied(&self) -> Result<i64> {
        self.value(UNHURRIED, "SELECT count(*) FROM supplied_embeddings", &[])
    }

    fn next_article(&self) -> Result<Number> {
        self.value(PROMPT, "SELECT coalesce(max(number), 0) + 1 FROM articles", &[])
    }

    fn add_to_backlog(&self, articles: &[Number]) -> Result<()> {
        // The sum keeps the planner from the index of entries.
        let sql = "INSERT INTO backlog SELECT number, entry FROM articles
                   WHERE number = ANY ($1) AND entry + 0 IS NOT NULL
                   AND NOT EXISTS (SELECT FROM supplied_embeddings WHERE article = number OFFSET 0)
                   ON CONFLICT DO NOTHING";
        unless_empty(articles, || self.run(sql, &[&articles]).map(drop))
    }

    fn list_in_backlog(&self, articles: Range<Number>) -> Result<()> {
        self.add_to_backlog(&Vec::from_iter(articles))
    }

    fn backlog(&self, limit: i64) -> Result<Vec<Number>> {
        let sql = "SELECT article FROM backlog ORDER BY entry DESC, article DESC LIMIT $1";
        self.rows(sql, &[&limit], rows::first)
    }

    fn count_backlog(&self) -> Result<i64> {
        self.value(UNHURRIED, "SELECT count(*) FROM backlog", &[])
    }

    fn delete_embeddings(&self, articles: &[Number]) -> Result<()> {
        let sql = "WITH waiting AS (DELETE FROM backlog WHERE article = ANY ($1))
                   DELETE FROM embeddings WHERE article = ANY ($1)";
        unless_empty(articles, || self.run(sql, &[&articles]).map(drop))
    }

    fn insert_embeddings(&self, rows: &[EmbeddingRow]) -> Result<()> {
        let sql = "INSERT INTO embeddings SELECT * FROM unnest($1::bigint[], $2::bigint[], $3::bytea[])";
        let (articles, digests) = (column(rows, |row| row.article), column(rows, |row| row.digest));
        let numbers = column(rows, |row| row.numbers.as_slice());
        unless_empty(rows, || self.run(sql, &[&articles, &digests, &numbers]).map(drop))
    }

    fn embeddings_by_digest(&self, digests: &[i64]) -> Result<Vec<Option<Vec<u8>>>> {
        let sql =
            "SELECT (SELECT numbers FROM embeddings e WHERE e.digest = g.digest ORDER BY e.digest LIMIT 1)
                   FROM unnest($1::bigint[]) WITH ORDINALITY AS g (digest, place) ORDER BY place";
        unless_empty(digests, || self.rows(sql, &[&digests], rows::first))
    }

    fn usable_embeddings(&self, articles: &[Number]) -> Result<Vec<(i64, Vec<u8>)>> {
        let sql = "SELECT (SELECT fingerprint FROM articles WHERE number = article), numbers
                   FROM usable_embeddings WHERE article = ANY ($1) ORDER BY article";
        unless_empty(articles, || self.rows(sql, &[&articles], |row| Ok((row.try_get(0)?, row.try_get(1)?))))
    }

    fn count_usable_embeddings(&self) -> Result<i64> {
        self.value(UNHURRIED, "SELECT count(*) FROM usable_embeddings", &[])
    }
}
