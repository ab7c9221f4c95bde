use std::sync::Arc;

use super::WRITE_LOCK;
use super::connection::{Connection, PROMPT, UNHURRIED};
use super::pool::{Lease, Pool};
use crate::format_2::{self, Format1};
use crate::tables::Number;
use crate::{Error, Result};

/// A step from one format to the next.
type Migration = fn(&Lease) -> Result<()>;

/// The store's format is the count of those that it has been through.
const MIGRATIONS: [Migration; 2] = [
    |lease| lease.script(UNHURRIED, include_str!("format-1.sql")),
    |lease| {
        lease.script(UNHURRIED, include_str!("format-2.sql"))?;
        format_2::convert(lease)
    },
];
const OLDEST_SERVER: i32 = 15;

/// Brings the store to the latest format, in one transaction. Nodes that start together take turns.
pub fn migrate(pool: &Arc<Pool>) -> Result<()> {
    // Looking first lets a node start while another is writing.
    let (_, is_current) = pool.lease(|lease| {
        check_server(lease)?;
        Ok(pending(lease)?.is_empty())
    })?;
    if is_current {
        return Ok(());
    }
    let begin = format!("BEGIN ISOLATION LEVEL READ COMMITTED; SELECT pg_advisory_xact_lock({WRITE_LOCK})");
    let lease = pool.begin(UNHURRIED, &begin)?;
    // Not IF NOT EXISTS, which would refuse a role that was given the schema but may not create one.
    let has_schema = "SELECT EXISTS (SELECT FROM pg_namespace WHERE nspname = 'newsvane')";
    if !lease.value::<bool>(PROMPT, has_schema, &[])? {
        lease.script(PROMPT, "CREATE SCHEMA newsvane")?;
    }
    for migration in pending(&lease)? {
        migration(&lease)?;
    }
    lease.script(UNHURRIED, &format!("UPDATE store SET format = {}", MIGRATIONS.len()))?;
    lease.commit()
}

pub fn has_store(connection: &Connection) -> Result<bool> {
    let sql = "SELECT EXISTS (SELECT FROM pg_tables WHERE schemaname = 'newsvane' AND tablename = 'store')";
    connection.value(PROMPT, sql, &[])
}

fn pending(connection: &Connection) -> Result<&'static [Migration]> {
    if !has_store(connection)? {
        return Ok(&MIGRATIONS);
    }
    // Preparing a statement has to be prompt, and another node's migration may hold the table for minutes.
    connection.script(UNHURRIED, "SELECT FROM newsvane.store")?;
    let found = connection.value::<i32>(UNHURRIED, "SELECT format FROM newsvane.store", &[])? as usize;
    MIGRATIONS.get(found..).ok_or(Error::Newer { found, known: MIGRATIONS.len() })
}

fn check_server(connection: &Connection) -> Result<()> {
    let version = "SELECT current_setting('server_version_num')::integer / 10000";
    let version: i32 = connection.value(PROMPT, version, &[])?;
    if version < OLDEST_SERVER {
        return Err(Error::Failed(format!("this is PostgreSQL {version}: use {OLDEST_SERVER} or later")));
    }
    match connection.value::<String>(PROMPT, "SELECT current_setting('server_encoding')", &[])?.as_str() {
        "UTF8" | "SQL_ASCII" => Ok(()),
        other => Err(Error::Failed(format!("the database's encoding is {other}: create it with UTF8"))),
    }
}

impl Format1 for Lease {
    fn articles_after(
        &self,
        after: Number,
        limit: i64,
        sign: &str,
    ) -> Result<Vec<(Number, i64, Option<String>)>> {
        let sql = "SELECT article, (SELECT first_seen FROM articles WHERE number = article),
                          CASE WHEN strpos(json, $3) > 0 THEN json END
                   FROM article_texts WHERE article > $1 ORDER BY article LIMIT $2";
        self.rows(sql, &[&after, &limit, &sign], |row| {
            Ok((row.try_get(0)?, row.try_get(1)?, row.try_get(2)?))
        })
    }

    fn reader_choices_after(&self, kind: &str, after: Number, limit: i64) -> Result<Vec<(Number, String)>> {
        let sql = "SELECT reader, json FROM reader_choices WHERE kind = $1 AND reader > $2 ORDER BY reader LIMIT $3";
        self.rows(sql, &[&kind.as_bytes(), &after, &limit], |row| Ok((row.try_get(0)?, row.try_get(1)?)))
    }
}
