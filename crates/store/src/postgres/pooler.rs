//! Recognising a pooler that lends its sessions out by the transaction. No pooler says so itself.

use super::connection::Connection;
use crate::{Error, Result};

const ROUNDS: usize = 4;

/// Checks that two connections each keep a session of their own. It only reads, so it harms no other client.
///
/// A pooler that reuses its latest session gives both the same one, and one that takes turns gives either a
/// different one when it asks twice in a row.
pub fn require_own_sessions(connections: [&Connection; 2]) -> Result<()> {
    let sessions = [connections[0].session_id()?, connections[1].session_id()?];
    let mut are_kept = sessions[0] != sessions[1];
    for index in [1, 0, 0, 1].repeat(ROUNDS) {
        are_kept = are_kept && connections[index].session_id()? == sessions[index];
    }
    if are_kept {
        return Ok(());
    }
    Err(Error::Failed(
        "this is a pooler in transaction or statement mode, and newsvane needs sessions of its own: \
         connect to PostgreSQL directly, or set pool_mode=session for this database"
            .into(),
    ))
}
