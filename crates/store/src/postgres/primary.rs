use std::time::{Duration, Instant};

use parking_lot::Mutex;

use super::PostgresUrl;
use super::connection::Connection;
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
            let (name, config) = &hosts[host];
            match Connection::open(config, &self.url.tls, role) {
                Ok(connection) => {
                    *search = Search { host, failure: None };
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
}
