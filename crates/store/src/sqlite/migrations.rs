use rusqlite::{Connection, TransactionBehavior};

use crate::{Error, Result};

/// Each takes the store from one format to the next. The format is their count so far.
const MIGRATIONS: [&str; 1] = [include_str!("format-1.sql")];

/// Brings the store to the latest format. Processes that start together take turns.
pub fn migrate(connection: &mut Connection) -> Result<()> {
    // Looking first lets a command start while another process is writing.
    if pending(connection)?.is_empty() {
        return Ok(());
    }
    let transaction = connection.transaction_with_behavior(TransactionBehavior::Immediate)?;
    for migration in pending(&transaction)? {
        transaction.execute_batch(migration)?;
    }
    transaction.pragma_update(None, "user_version", MIGRATIONS.len() as i64)?;
    Ok(transaction.commit()?)
}

fn pending(connection: &Connection) -> Result<&'static [&'static str]> {
    let found = connection.pragma_query_value(None, "user_version", |row| row.get::<_, u32>(0))? as usize;
    MIGRATIONS.get(found..).ok_or(Error::Newer { found, known: MIGRATIONS.len() })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_format_from_the_future_is_refused() {
        let mut connection = Connection::open_in_memory().unwrap();
        migrate(&mut connection).unwrap();
        migrate(&mut connection).unwrap();
        connection.pragma_update(None, "user_version", 99).unwrap();
        assert_eq!(migrate(&mut connection), Err(Error::Newer { found: 99, known: MIGRATIONS.len() }));
    }
}
