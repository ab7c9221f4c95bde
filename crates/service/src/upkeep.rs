//! A server's background work.

use std::panic::{self, AssertUnwindSafe};
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::thread;
use std::time::{Duration, Instant};

use crate::{Error, Result, Service};

/// How soon another process's writes are noticed.
const FOLLOW_EVERY: Duration = Duration::from_millis(200);
const FIT_EVERY: Duration = Duration::from_secs(1);
const DIGEST_EVERY: Duration = Duration::from_millis(250);
const INDEX_EVERY: Duration = Duration::from_secs(1);
const POLL_EVERY: Duration = Duration::from_secs(3);
const RETAIN_EVERY: Duration = Duration::from_secs(3600);
/// How long stopping waits for a fit or a replay, before it goes without a last snapshot.
const LAST_WAIT: Duration = Duration::from_secs(30);

type Chore = fn(&Service) -> Result<()>;

/// Threads that follow other processes, poll feeds, fit models, save snapshots and apply retention, until this is dropped.
pub struct Upkeep {
    service: Arc<Service>,
    stops: Vec<Sender<()>>,
    modelling_ended: Receiver<()>,
}

impl Upkeep {
    /// Starts the threads.
    pub fn start(service: &Arc<Service>) -> Self {
        let snapshot_every = service.node.snapshot_interval();
        let now = Instant::now();
        let task = |name, chore: Chore, every, due| Task { name, chore, every, due };
        let (stop_following, _) = spawn(service, vec![task("following", follow, FOLLOW_EVERY, now)]);
        let (stop_retaining, _) =
            spawn(service, vec![task("retention", |service| service.retention.apply(), RETAIN_EVERY, now)]);
        let (stop_polling, _) =
            spawn(service, vec![task("feeds", |service| service.feeds.poll_due(), POLL_EVERY, now)]);
        // Apart, as a report on a busy site takes many seconds.
        let (stop_reporting, _) = spawn(
            service,
            vec![task("reports", |service| service.insight.work_out_reports(), DIGEST_EVERY, now)],
        );
        let (stop_sampling, _) = spawn(
            service,
            vec![task("signals", |service| service.insight.work_out_signals(), DIGEST_EVERY, now)],
        );
        let (stop_indexing, _) =
            spawn(service, vec![task("search", |service| service.search.tend(), INDEX_EVERY, now)]);
        // On one thread, so that no snapshot is taken between the start of a fit and its result.
        let modelling = vec![
            task("fitting", |service| service.node.tend_models(), FIT_EVERY, now),
            task("snapshot", save, snapshot_every, now + snapshot_every),
        ];
        let (stop_modelling, modelling_ended) = spawn(service, modelling);
        Self {
            service: service.clone(),
            stops: vec![
                stop_following,
                stop_retaining,
                stop_polling,
                stop_reporting,
                stop_sampling,
                stop_indexing,
                stop_modelling,
            ],
            modelling_ended,
        }
    }

    /// Stops the threads and saves a last snapshot.
    pub fn finish(self) {
        drop(self.stops);
        attempt(&self.service, "search", |service| service.search.close());
        if self.modelling_ended.recv_timeout(LAST_WAIT) == Err(RecvTimeoutError::Disconnected) {
            attempt(&self.service, "snapshot", save);
        }
    }
}

fn follow(service: &Service) -> Result<()> {
    // Keys first, as catching up may take a while. That goes ahead regardless, as it is what notices an outage.
    let refreshed = service.refresh_mirrors();
    service.node.catch_up().and(refreshed)
}

fn save(service: &Service) -> Result<()> {
    service.node.save_own_snapshots()
}

struct Task {
    name: &'static str,
    chore: Chore,
    every: Duration,
    due: Instant,
}

/// Runs tasks as they fall due. Dropping the sender stops the thread, which then closes the receiver.
fn spawn(service: &Arc<Service>, mut tasks: Vec<Task>) -> (Sender<()>, Receiver<()>) {
    let (service, (stop, stopped), (running, ended)) = (service.clone(), mpsc::channel(), mpsc::channel());
    thread::spawn(move || {
        let _running = running;
        while let Some(task) = tasks.iter_mut().min_by_key(|task| task.due)
            && stopped.recv_timeout(task.due - Instant::now()) == Err(RecvTimeoutError::Timeout)
        {
            attempt(&service, task.name, task.chore);
            task.due = Instant::now() + task.every;
        }
    });
    (stop, ended)
}

/// A failure is logged and counted, and the chore is tried again at its next turn.
fn attempt(service: &Service, work: &str, chore: Chore) {
    let outcome = panic::catch_unwind(AssertUnwindSafe(|| chore(service)));
    if let Err(error) = outcome.unwrap_or_else(|_| Err(Error::internal("it panicked"))) {
        service.node.count_upkeep_failure();
        // An outage is logged once, as it begins.
        if !(error.is_outage() && service.node.is_degraded()) {
            tracing::error!(work, %error, "background work failed");
        }
    }
}
