use std::sync::mpsc::{self, RecvTimeoutError, Sender};
use std::sync::{Arc, Weak};
use std::thread;
use std::time::Duration;

use foldhash::HashSet;
use parking_lot::Mutex;

use super::connection::{Connection, PROMPT};
use super::primary::Primary;
use crate::Result;

pub const HEARTBEAT: Duration = Duration::from_secs(2);
/// The server ends the session of a node that has frozen, and so frees its duties.
pub const SILENCE_ALLOWED: &str = "SET idle_session_timeout = '10s'";

/// Duties, as advisory locks that last as long as one session.
pub struct Duties {
    primary: Arc<Primary>,
    session: Mutex<Option<Arc<Mutex<Session>>>>,
}

struct Session {
    connection: Connection,
    held: HashSet<String>,
    _stops_heartbeat: Sender<()>,
}

impl Duties {
    pub fn new(primary: Arc<Primary>) -> Self {
        Self { primary, session: Mutex::default() }
    }

    pub fn leads(&self, duty: &str) -> Result<bool> {
        let mut current = self.session.lock();
        if let Some(session) = current.take()
            && let Ok(leads) = { session.lock().claim(duty) }
        {
            *current = Some(session);
            return Ok(leads);
        }
        current.insert(self.open_session()?).lock().claim(duty)
    }

    fn open_session(&self) -> Result<Arc<Mutex<Session>>> {
        let connection = self.primary.connect("duties")?;
        connection.script(PROMPT, SILENCE_ALLOWED)?;
        let (stop, stopped) = mpsc::channel();
        let session = Session { connection, held: HashSet::default(), _stops_heartbeat: stop };
        let session = Arc::new(Mutex::new(session));
        let beating: Weak<Mutex<Session>> = Arc::downgrade(&session);
        thread::Builder::new().name("heartbeat".into()).spawn(move || {
            while stopped.recv_timeout(HEARTBEAT) == Err(RecvTimeoutError::Timeout)
                && beating.upgrade().is_some_and(|session| session.lock().beat().is_ok())
            {}
        })?;
        Ok(session)
    }
}

impl Session {
    fn claim(&mut self, duty: &str) -> Result<bool> {
        if self.held.contains(duty) {
            return self.beat().map(|()| true);
        }
        let sql = "SELECT pg_try_advisory_lock(hashtextextended('newsvane duty ' || $1, 0))";
        let is_won = self.connection.value(PROMPT, sql, &[&duty])?;
        if is_won {
            self.held.insert(duty.into());
        }
        Ok(is_won)
    }

    fn beat(&self) -> Result<()> {
        self.connection.script(PROMPT, "SELECT")
    }
}
