//! Roles, as advisory locks. Each is held by a session of its own.

use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use super::connection::{Connection, PROMPT};
use super::duties::{HEARTBEAT, SILENCE_ALLOWED};
use super::primary::Primary;
use crate::{Error, Result};

/// A role that one holds alone is waited for this long, which is enough for another node to save a large snapshot.
const PATIENCE: Duration = Duration::from_secs(120);
const RETRY_INTERVAL: Duration = Duration::from_millis(20);

/// Whether others may have the role at the same time.
#[derive(Clone, Copy)]
pub enum Company {
    Any,
    Alone,
}

pub struct Attendance {
    stop: Sender<()>,
    keeper: Option<JoinHandle<()>>,
}

impl Attendance {
    pub fn begin(primary: Arc<Primary>, role: &str, company: Company) -> Result<Self> {
        let session = lock(&primary, role, company)?;
        let (stop, stopped) = mpsc::channel();
        let role = role.to_owned();
        let keeper = thread::Builder::new().name("presence".into());
        let keeper = keeper.spawn(move || keep(session, &primary, &role, company, &stopped))?;
        Ok(Self { stop, keeper: Some(keeper) })
    }
}

impl Drop for Attendance {
    fn drop(&mut self) {
        // Either fails only if the thread has died, and its session with it.
        let _ = self.stop.send(());
        let _ = self.keeper.take().map(JoinHandle::join);
    }
}

pub fn is_attended(connection: &Connection, role: &str) -> Result<bool> {
    let sql = "SELECT EXISTS (SELECT FROM pg_locks
                   WHERE locktype = 'advisory' AND objsubid = 2
                   AND database = (SELECT oid FROM pg_database WHERE datname = current_database())
                   AND classid = hashtext('newsvane role')::oid AND objid = hashtext($1)::oid)";
    connection.value(PROMPT, sql, &[&role])
}

fn lock(primary: &Primary, role: &str, company: Company) -> Result<Connection> {
    let session = primary.connect("presence")?;
    session.script(PROMPT, SILENCE_ALLOWED)?;
    let sql = match company {
        Company::Any => "SELECT pg_try_advisory_lock_shared(hashtext('newsvane role'), hashtext($1))",
        Company::Alone => "SELECT pg_try_advisory_lock(hashtext('newsvane role'), hashtext($1))",
    };
    let began = Instant::now();
    while !session.value::<bool>(PROMPT, sql, &[&role])? {
        if began.elapsed() > PATIENCE {
            return Err(Error::Busy);
        }
        thread::sleep(RETRY_INTERVAL);
    }
    Ok(session)
}

/// Keeps the session alive, and takes the lock again whenever it has been lost.
fn keep(session: Connection, primary: &Primary, role: &str, company: Company, stopped: &Receiver<()>) {
    let mut session = Some(session);
    while stopped.recv_timeout(HEARTBEAT) == Err(RecvTimeoutError::Timeout) {
        let alive = session.filter(|session| session.script(PROMPT, "SELECT").is_ok());
        session = alive.or_else(|| lock(primary, role, company).ok());
    }
    if let Some(session) = session {
        // Closing the session frees the lock too, but only a moment later.
        let _ = session.script(PROMPT, "SELECT pg_advisory_unlock_all()");
    }
}
