//! A blocking connection on which every wait has a limit.

use std::cell::{Cell, RefCell};
use std::time::Duration;

use foldhash::HashMap;
use tokio::runtime::{self, Runtime};
use tokio_postgres::config::{SslMode, TargetSessionAttrs};
use tokio_postgres::error::SqlState;
use tokio_postgres::types::{FromSqlOwned, ToSql};
use tokio_postgres::{Client, Config, Row, SimpleQueryMessage, Statement};

use super::errors::describe;
use super::host::Host;
use super::tls::Tls;
use crate::{Error, Result};

/// The wait for what any working server does at once.
pub const PROMPT: Duration = Duration::from_secs(3);
/// The wait for a batch of rows, or for a commit.
pub const AMPLE: Duration = Duration::from_secs(60);
/// The wait for work on a whole table.
pub const UNHURRIED: Duration = Duration::from_secs(6 * 3600);

/// Every statement is written for an index. Left to itself, the planner would settle on a scan while a
/// table is small, and keep that plan as it grows. The keepalives free the locks of a machine that dies.
const SESSION: &str = "
    SET search_path = newsvane;
    SET plan_cache_mode = force_generic_plan; SET jit = off; SET enable_seqscan = off;
    SET enable_bitmapscan = off; SET enable_hashjoin = off; SET enable_mergejoin = off;
    SET tcp_keepalives_idle = 4; SET tcp_keepalives_interval = 2; SET tcp_keepalives_count = 3;
    SELECT set_config('synchronous_commit', 'on', false) WHERE current_setting('synchronous_commit') = 'off'";

pub type Parameters<'a> = &'a [&'a (dyn ToSql + Sync)];

pub struct Connection {
    client: Client,
    statements: RefCell<HashMap<&'static str, Statement>>,
    is_broken: Cell<bool>,
    driver: Driver,
}

impl Connection {
    /// Connects to one server, which must accept writes. Nothing is set in the session yet.
    pub fn open(host: &Host, tls: &Tls, role: &str) -> Result<Self> {
        let mut config = host.config.clone();
        config.target_session_attrs(TargetSessionAttrs::ReadWrite);
        if config.get_application_name().is_none() {
            config.application_name(format!("newsvane {role}"));
        }
        let filed = host.passfile.as_ref().map_or(Ok(None), |file| file.password());
        if let Ok(Some(password)) = &filed {
            config.password(password);
        }
        Self::negotiate(config, tls).map_err(|error| match (error, filed) {
            (Error::Failed(cause), Err(passed_over)) => Error::Failed(format!("{cause} ({passed_over})")),
            (error, _) => error,
        })
    }

    /// If TLS is only preferred and the server's rules refuse a session that has it, this tries one without.
    fn negotiate(mut config: Config, tls: &Tls) -> Result<Self> {
        let (driver, connector) = (Driver::new()?, tls.connector()?);
        let limit = config.get_connect_timeout().copied().unwrap_or(PROMPT);
        let (client, socket) = match driver.wait_for(limit, config.connect(connector.clone()))? {
            Err(refusal)
                if config.get_ssl_mode() == SslMode::Prefer
                    && refusal.code() == Some(&SqlState::INVALID_AUTHORIZATION_SPECIFICATION) =>
            {
                let in_clear =
                    driver.wait_for(limit, config.ssl_mode(SslMode::Disable).connect(connector))?;
                in_clear.map_err(|second| {
                    let mut causes = vec![describe(&refusal), describe(&second)];
                    causes.dedup();
                    Error::Failed(causes.join("; without TLS: "))
                })?
            }
            outcome => outcome?,
        };
        driver.runtime().spawn(socket);
        Ok(Self { client, statements: RefCell::default(), is_broken: Cell::new(false), driver })
    }

    /// Gives the session the settings that every statement relies on.
    pub fn set_up(self) -> Result<Self> {
        self.script(PROMPT, SESSION)?;
        Ok(self)
    }

    /// The server's process for this session. Asking prepares no statement, and so leaves nothing behind.
    pub fn session_id(&self) -> Result<Option<String>> {
        let messages = self.wait(PROMPT, self.client.simple_query("SELECT pg_catalog.pg_backend_pid()"))?;
        Ok(messages.iter().find_map(|message| match message {
            SimpleQueryMessage::Row(row) => row.get(0).map(String::from),
            _ => None,
        }))
    }

    pub fn is_broken(&self) -> bool {
        self.is_broken.get()
    }

    /// Runs statements that have no parameters, in one round trip.
    pub fn script(&self, limit: Duration, sql: &str) -> Result<()> {
        self.wait(limit, self.client.batch_execute(sql))
    }

    /// Gives the number of rows changed.
    pub fn run(&self, sql: &'static str, parameters: Parameters) -> Result<usize> {
        Ok(self.wait(AMPLE, self.client.execute(&self.prepared(sql)?, parameters))? as usize)
    }

    pub fn rows<T>(
        &self,
        sql: &'static str,
        parameters: Parameters,
        read: impl Fn(&Row) -> Result<T>,
    ) -> Result<Vec<T>> {
        self.wait(AMPLE, self.client.query(&self.prepared(sql)?, parameters))?.iter().map(read).collect()
    }

    /// The only column of the only row.
    pub fn value<T: FromSqlOwned>(
        &self,
        limit: Duration,
        sql: &'static str,
        parameters: Parameters,
    ) -> Result<T> {
        self.wait(limit, self.client.query_one_scalar(&self.prepared(sql)?, parameters))
    }

    fn prepared(&self, sql: &'static str) -> Result<Statement> {
        if let Some(statement) = self.statements.borrow().get(sql) {
            return Ok(statement.clone());
        }
        let statement = self.wait(PROMPT, self.client.prepare(sql))?;
        self.statements.borrow_mut().insert(sql, statement.clone());
        Ok(statement)
    }

    fn wait<T>(
        &self,
        limit: Duration,
        work: impl Future<Output = Result<T, tokio_postgres::Error>>,
    ) -> Result<T> {
        let outcome = self.driver.wait_for(limit, work).and_then(|outcome| Ok(outcome?));
        self.is_broken.set(self.is_broken() || matches!(outcome, Err(Error::Unavailable(_))));
        outcome
    }
}

/// Drives the socket on the thread that waits for it, so a round trip wakes no other thread.
struct Driver(Option<Runtime>);

impl Driver {
    fn new() -> Result<Self> {
        Ok(Self(Some(runtime::Builder::new_current_thread().enable_all().build()?)))
    }

    fn runtime(&self) -> &Runtime {
        self.0.as_ref().expect("the runtime is taken only on drop")
    }

    fn wait_for<T>(&self, limit: Duration, work: impl Future<Output = T>) -> Result<T> {
        let outcome = self.runtime().block_on(async { tokio::time::timeout(limit, work).await });
        outcome.map_err(|_| Error::Unavailable(format!("no answer in {} s", limit.as_secs())))
    }
}

impl Drop for Driver {
    /// A plain drop would wait for a stuck name lookup, and would panic inside another runtime.
    fn drop(&mut self) {
        if let Some(runtime) = self.0.take() {
            runtime.shutdown_background();
        }
    }
}
