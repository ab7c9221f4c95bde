use std::mem;
use std::time::{Duration, Instant};

use parking_lot::Mutex;

use super::PostgresUrl;
use super::connection::Connection;
use super::host::Host;
use super::pooler::require_own_sessions;
use crate::{Error, Result};

/// After a failed search, callers get its error for this long rather than each search again.
const REST: Duration = Duration::from_millis(100);

/// Finds the server that accepts writes, among those of a URL.
pub struct Primary {
    url: PostgresUrl,
    search: Mutex<Search>,
}

#[derive(Default)]
struct Search {
    /// The host that last answered. It is tried first.
    host: usize,
    /// Whether that host is known to keep sessions apart. After a failure, it may have come back changed.
    is_vetted: bool,
    failure: Option<(Instant, Error)>,
}

impl Primary {
    pub fn new(url: PostgresUrl) -> Self {
        Self { url, search: Mutex::default() }
    }

    /// `role` tells the connection from others in `pg_stat_activity`.
    ///
    /// The driver could try the hosts itself, but would wait for ever on one that accepts and says nothing.
    pub fn connect(&self, role: &str) -> Result<Connection> {
        let mut search = self.search.lock();
        if let Some((_, error)) = search.failure.as_ref().filter(|(when, _)| when.elapsed() < REST) {
            return Err(error.clone());
        }
        let (hosts, mut causes) = (&self.url.hosts, Vec::new());
        for host in (search.host..hosts.len()).chain(0..search.host) {
            let name = &hosts[host].name;
            match self.open(&hosts[host], role, mem::take(&mut search.is_vetted)) {
                Ok(connection) => {
                    *search = Search { host, is_vetted: true, failure: None };
                    return Ok(connection);
                }
                Err(Error::Unavailable(cause) | Error::Failed(cause)) if hosts.len() == 1 => {
                    causes.push(cause)
                }
                Err(Error::Unavailable(cause) | Error::Failed(cause)) => {
                    causes.push(format!("{name}: {cause}"))
                }
                Err(error) => causes.push(error.to_string()),
            }
        }
        let error = Error::Unavailable(causes.join("; "));
        search.failure = Some((Instant::now(), error.clone()));
        Err(error)
    }

    fn open(&self, host: &Host, role: &str, is_vetted: bool) -> Result<Connection> {
        let open = |role| Connection::open(host, &self.url.tls, role);
        let connection = open(role)?;
        if !is_vetted {
            require_own_sessions([&connection, &open("probe")?])?;
        }
        connection.set_up()
    }
}
