use std::ops::Deref;
use std::sync::Arc;
use std::time::Duration;

use parking_lot::{Condvar, Mutex};

use super::connection::{AMPLE, Connection, PROMPT};
use super::primary::Primary;
use crate::store::PATIENCE;
use crate::{Error, Result};

/// Up to some number of connections, opened as they are needed.
pub struct Pool {
    primary: Arc<Primary>,
    role: &'static str,
    stock: Mutex<Stock>,
    returned: Condvar,
}

struct Stock {
    idle: Vec<Connection>,
    /// The leases that can still be given.
    spare: usize,
}

impl Pool {
    pub fn new(primary: Arc<Primary>, role: &'static str, size: usize) -> Arc<Self> {
        let stock = Mutex::new(Stock { idle: Vec::new(), spare: size });
        Arc::new(Self { primary, role, stock, returned: Condvar::new() })
    }

    /// Starts a transaction with `script`, which is safe to repeat.
    pub fn begin(self: &Arc<Self>, limit: Duration, script: &str) -> Result<Lease> {
        let begin = |lease: &mut Lease| {
            lease.in_transaction = true;
            lease.script(limit, script)
        };
        Ok(self.lease(begin)?.0)
    }

    /// Lends a connection on which `first` has succeeded. That is tried again on a new connection if an
    /// idle one turns out to have been cut, as all are by a restart.
    pub fn lease<T>(self: &Arc<Self>, first: impl Fn(&mut Lease) -> Result<T>) -> Result<(Lease, T)> {
        let mut lease = Lease { connection: self.reserve()?, pool: self.clone(), in_transaction: false };
        if lease.connection.is_some() {
            match first(&mut lease) {
                Err(Error::Unavailable(_)) => self.stock.lock().idle.clear(),
                outcome => return Ok((lease, outcome?)),
            }
        }
        lease.connection = None;
        lease.connection = Some(self.primary.connect(self.role)?);
        let outcome = first(&mut lease)?;
        Ok((lease, outcome))
    }

    fn reserve(&self) -> Result<Option<Connection>> {
        let mut stock = self.stock.lock();
        self.returned.wait_while_for(&mut stock, |stock| stock.spare == 0, PATIENCE);
        stock.spare = stock.spare.checked_sub(1).ok_or(Error::Busy)?;
        Ok(stock.idle.pop())
    }
}

/// A connection on loan. Dropping it rolls back any transaction that is still open.
pub struct Lease {
    connection: Option<Connection>,
    pool: Arc<Pool>,
    in_transaction: bool,
}

impl Lease {
    pub fn commit(mut self) -> Result<()> {
        self.in_transaction = false;
        // After a failed statement, COMMIT alone would roll back and report success.
        self.script(AMPLE, "SELECT; COMMIT").inspect_err(|_| self.in_transaction = true)
    }
}

impl Deref for Lease {
    type Target = Connection;

    fn deref(&self) -> &Connection {
        self.connection.as_ref().expect("a lease is handed out only with a connection")
    }
}

impl Drop for Lease {
    fn drop(&mut self) {
        let reusable = self.connection.take().filter(|connection| {
            !connection.is_broken() && (!self.in_transaction || connection.script(PROMPT, "ROLLBACK").is_ok())
        });
        let mut stock = self.pool.stock.lock();
        stock.idle.extend(reusable);
        stock.spare += 1;
        self.pool.returned.notify_one();
    }
}
