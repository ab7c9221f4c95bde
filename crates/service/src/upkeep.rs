//! A server's background work.

use std::panic::{self, AssertUnwindSafe};
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::thread;
use std::time::{Duration, Instant};

use crate::{Error, Result, Service};

/// How soon another process's writes are noticed.
const FOLLOW_EVERY: Duration = Duration::from_millis(200);
const TRAIN_EVERY: Duration = Duration::from_millis(50);
const SWEEP_EVERY: Duration = Duration::from_secs(1);
const CHECKPOINT_EVERY: Duration = Duration::from_millis(500);
const FIT_EVERY: Duration = Duration::from_secs(1);
const DIGEST_EVERY: Duration = Duration::from_millis(250);
const INDEX_EVERY: Duration = Duration::from_secs(1);
const EMBED_EVERY: Duration = Duration::from_millis(200);
const ERASE_EVERY: Duration = Duration::from_secs(1);
const POLL_EVERY: Duration = Duration::from_secs(3);
const RETAIN_EVERY: Duration = Duration::from_secs(3600);
/// How long stopping waits for a fit or a replay, before it goes without a last snapshot.
const LAST_WAIT: Duration = Duration::from_secs(30);

type Chore = fn(&Service) -> Result<()>;

/// Threads that follow other processes, poll feeds, embed articles, fit models, save snapshots and apply retention, until this is dropped.
pub struct Upkeep {
    service: Arc<Service>,
    stops: Vec<Sender<()>>,
    modelling_ended: Receiver<()>,
}

impl Upkeep {
    /// Starts the threads.
    pub fn start(service: &Arc<Service>) -> Self {
        let (now, snapshot_every) = (Instant::now(), service.node.snapshot_interval());
        let task = |name, chore: Chore, every| Task { name, chore, every, due: now };
        // Each on a thread of its own, as any of them can take seconds.
        let tasks = [
            task("following", follow, FOLLOW_EVERY),
            task("training", |service| service.node.train(), TRAIN_EVERY),
            task("sweeping", |service| service.node.sweep(), SWEEP_EVERY),
            task("checkpoint", |service| Ok(service.node.store().checkpoint()?), CHECKPOINT_EVERY),
            task("retention", |service| service.retention.apply(), RETAIN_EVERY),
            task("erasure", |service| service.erasure.finish_leftovers(), ERASE_EVERY),
            task("feeds", |service| service.feeds.poll_due(), POLL_EVERY),
            task("reports", |service| service.insight.work_out_reports(), DIGEST_EVERY),
            task("signals", |service| service.insight.work_out_signals(), DIGEST_EVERY),
            task("embedding", |service| service.embeddings.tend(), EMBED_EVERY),
            task("search", |service| service.search.tend(), INDEX_EVERY),
        ];
        let mut stops = Vec::from_iter(tasks.map(|task| spawn(service, vec![task]).0));
        // On one thread, so that together they leave a core to requests.
        let modelling = vec![
            task("fitting", |service| service.node.tend_models(), FIT_EVERY),
            Task { due: now + snapshot_every, ..task("snapshot", save, snapshot_every) },
        ];
        let (stop_modelling, modelling_ended) = spawn(service, modelling);
        stops.push(stop_modelling);
        Self { service: service.clone(), stops, modelling_ended }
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
