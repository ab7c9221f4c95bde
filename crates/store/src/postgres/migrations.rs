use super::WRITE_LOCK;
use super::connection::{Connection, PROMPT, UNHURRIED};
use crate::{Error, Result};

/// Each takes the store from one format to the next. The format is their count so far.
const MIGRATIONS: [&str; 1] = [include_str!("format-1.sql")];
const OLDEST_SERVER: i32 = 15;

/// Brings the store to the latest format, in one transaction. Nodes that start together take turns.
pub fn migrate(connection: &Connection) -> Result<()> {
    check_server(connection)?;
    // Looking first lets a node start while another is writing.
    if pending(connection)?.is_empty() {
        return Ok(());
    }
    connection.script(
        UNHURRIED,
        &format!("BEGIN ISOLATION LEVEL READ COMMITTED; SELECT pg_advisory_xact_lock({WRITE_LOCK})"),
    )?;
    // Not IF NOT EXISTS, which would refuse a role that was given the schema but may not create one.
    let has_schema = "SELECT EXISTS (SELECT FROM pg_namespace WHERE nspname = 'newsvane')";
    if !connection.value::<bool>(PROMPT, has_schema, &[])? {
        connection.script(PROMPT, "CREATE SCHEMA newsvane")?;
    }
    for migration in pending(connection)? {
        connection.script(UNHURRIED, migration)?;
    }
    connection.script(UNHURRIED, &format!("UPDATE store SET format = {}; COMMIT", MIGRATIONS.len()))
}

pub fn has_store(connection: &Connection) -> Result<bool> {
    let sql = "SELECT EXISTS (SELECT FROM pg_tables WHERE schemaname = 'newsvane' AND tablename = 'store')";
    connection.value(PROMPT, sql, &[])
}

fn pending(connection: &Connection) -> Result<&'static [&'static str]> {
    if !has_store(connection)? {
        return Ok(&MIGRATIONS);
    }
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
