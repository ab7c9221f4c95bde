use std::ops::Range;

use rusqlite::Row;

use super::pool::Lease;
use super::rows;
use crate::embeddings::tables::{self, EmbeddingRow, EmbeddingTables, SELECT_SPACE};
use crate::tables::Number;
use crate::{Result, Space};

impl EmbeddingTables for Lease {
    fn space(&self) -> Result<Space> {
        let space = |row: &Row| Ok(tables::space(row.get(0)?, row.get(1)?, row.get(2)?));
        Ok(self.rows(SELECT_SPACE, [], space)?.pop().unwrap_or_default())
    }

    fn set_space(&self, model: Option<&str>, listed_from: Option<Number>) -> Result<()> {
        self.run("UPDATE store SET model = ?, listed_from = ?", (model, listed_from)).map(drop)
    }

    fn set_supplied(&self, lengths: &[(Number, Option<i64>)]) -> Result<()> {
        for &(article, length) in lengths {
            match length {
                Some(length) => {
                    self.run("INSERT OR REPLACE INTO supplied_embeddings VALUES (?, ?)", [article, length])?
                }
                None => self.run("DELETE FROM supplied_embeddings WHERE article = ?", [article])?,
            };
        }
        Ok(())
    }

    fn supplied(&self, limit: i64) -> Result<Vec<Number>> {
        self.rows("SELECT article FROM supplied_embeddings ORDER BY article LIMIT ?", [limit], rows::first)
    }

    fn count_supplied(&self) -> Result<i64> {
        self.value("SELECT count(*) FROM supplied_embeddings", [])
    }

    fn next_article(&self) -> Result<Number> {
        self.value("SELECT coalesce(max(number), 0) + 1 FROM articles", [])
    }

    fn add_to_backlog(&self, articles: &[Number]) -> Result<()> {
        articles.iter().try_for_each(|&article| self.list_in_backlog(article..article + 1))
    }

    fn list_in_backlog(&self, articles: Range<Number>) -> Result<()> {
        // The plus keeps the planner from the index of entries.
        let sql = "INSERT OR IGNORE INTO backlog SELECT number, entry FROM articles
                   WHERE number >= ? AND number < ? AND +entry IS NOT NULL
                   AND NOT EXISTS (SELECT 1 FROM supplied_embeddings WHERE article = number)";
        self.run(sql, [articles.start, articles.end]).map(drop)
    }

    fn backlog(&self, limit: i64) -> Result<Vec<Number>> {
        self.rows(
            "SELECT article FROM backlog ORDER BY entry DESC, article DESC LIMIT ?",
            [limit],
            rows::first,
        )
    }

    fn count_backlog(&self) -> Result<i64> {
        self.value("SELECT count(*) FROM backlog", [])
    }

    fn delete_embeddings(&self, articles: &[Number]) -> Result<()> {
        articles.iter().try_for_each(|article| {
            self.run("DELETE FROM embeddings WHERE article = ?", [article])?;
            self.run("DELETE FROM backlog WHERE article = ?", [article]).map(drop)
        })
    }

    fn insert_embeddings(&self, rows: &[EmbeddingRow]) -> Result<()> {
        rows.iter().try_for_each(|EmbeddingRow { article, digest, numbers }| {
            self.run("INSERT INTO embeddings VALUES (?, ?, ?)", (article, digest, numbers)).map(drop)
        })
    }

    fn embeddings_by_digest(&self, digests: &[i64]) -> Result<Vec<Option<Vec<u8>>>> {
        let sql = "SELECT numbers FROM embeddings WHERE digest = ? LIMIT 1";
        digests.iter().map(|digest| Ok(self.rows(sql, [digest], rows::first)?.pop())).collect()
    }

    fn usable_embeddings(&self, articles: &[Number]) -> Result<Vec<(i64, Vec<u8>)>> {
        let sql = "SELECT fingerprint, numbers FROM usable_embeddings JOIN articles ON number = article
                   WHERE article = ?";
        let find = |article| Ok(self.rows(sql, [article], |row| Ok((row.get(0)?, row.get(1)?)))?.pop());
        articles.iter().filter_map(|article| find(article).transpose()).collect()
    }

    fn count_usable_embeddings(&self) -> Result<i64> {
        self.value("SELECT count(*) FROM usable_embeddings", [])
    }
}
