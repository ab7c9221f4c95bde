//! A blocking connection on which every wait has a limit.

use std::cell::{Cell, RefCell};
use std::env;
use std::time::Duration;

use foldhash::HashMap;
use tokio::runtime::{self, Runtime};
use tokio_postgres::config::TargetSessionAttrs;
use tokio_postgres::types::{FromSqlOwned, ToSql};
use tokio_postgres::{Client, Config, Row, Statement};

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
    /// Connects to one server, which must accept writes.
    pub fn open(config: &Config, tls: &Tls, role: &str) -> Result<Self> {
        let (config, driver) = (with_defaults(config.clone(), role), Driver::new()?);
        let limit = config.get_connect_timeout().copied().unwrap_or(PROMPT);
        let (client, socket) = driver.wait(limit, config.connect(tls.connector()?))?;
        driver.runtime().spawn(socket);
        let connection = Self { client, statements: RefCell::default(), is_broken: Cell::new(false), driver };
        connection.script(PROMPT, SESSION)?;
        Ok(connection)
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
        let outcome = self.driver.wait(limit, work);
        self.is_broken.set(self.is_broken() || matches!(outcome, Err(Error::Unavailable(_))));
        outcome
    }
}

fn with_defaults(mut config: Config, role: &str) -> Config {
    if config.get_password().is_none()
        && let Ok(password) = env::var("PGPASSWORD")
    {
        config.password(password);
    }
    if config.get_application_name().is_none() {
        config.application_name(format!("newsvane {role}"));
    }
    if config.get_keepalives_interval().is_none() {
        config.keepalives_idle(PROMPT).keepalives_interval(Duration::from_secs(1)).keepalives_retries(3);
    }
    if config.get_tcp_user_timeout().is_none() {
        config.tcp_user_timeout(3 * PROMPT);
    }
    config.target_session_attrs(TargetSessionAttrs::ReadWrite);
    config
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

    fn wait<T>(
        &self,
        limit: Duration,
        work: impl Future<Output = Result<T, tokio_postgres::Error>>,
    ) -> Result<T> {
        let outcome = self.runtime().block_on(async { tokio::time::timeout(limit, work).await });
        Ok(outcome.map_err(|_| Error::Unavailable(format!("no answer in {} s", limit.as_secs())))??)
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
