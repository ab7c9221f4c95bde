//! Ways to repeat something that times itself, and so can leave its preparations and checks out.

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};
use std::{iter, thread};

/// How often to repeat. Whichever of the two runs out first ends it, though never before the first run.
#[derive(Clone, Copy)]
pub struct Limit {
    pub runs: u64,
    pub time: Duration,
}

pub const ONCE: Limit = Limit { runs: 1, time: Duration::ZERO };
pub const FEW: Limit = Limit { runs: 5, time: Duration::from_secs(2) };
pub const SOME: Limit = Limit { runs: 100, time: Duration::from_secs(1) };
pub const MANY: Limit = Limit { runs: 500, time: Duration::from_secs(1) };

/// One run.
#[derive(Clone, Default)]
pub struct Sample {
    pub time: Duration,
    /// The peak of the process, in bytes.
    pub memory: Option<u64>,
    pub note: String,
}

impl Sample {
    pub fn of(time: Duration) -> Self {
        Self { time, ..Self::default() }
    }

    pub fn noting(self, note: String) -> Self {
        Self { note, ..self }
    }
}

impl Limit {
    pub fn allows(self, run: u64, began: Instant) -> bool {
        run == 0 || (run < self.runs && began.elapsed() < self.time)
    }
}

pub fn timed<T>(work: impl FnOnce() -> T) -> (T, Sample) {
    let began = Instant::now();
    (work(), Sample::of(began.elapsed()))
}

/// Shares the runs among threads. Gives them, and the runs a second.
pub fn concurrently(threads: usize, limit: Limit, run: impl Fn(u64) -> Sample + Sync) -> (Vec<Sample>, f64) {
    let (began, next) = (Instant::now(), AtomicU64::new(0));
    let work = || {
        let numbers = iter::repeat_with(|| next.fetch_add(1, Relaxed));
        Vec::from_iter(numbers.take_while(|&k| limit.allows(k, began)).map(&run))
    };
    let samples = thread::scope(|scope| {
        let workers = Vec::from_iter((0..threads).map(|_| scope.spawn(work)));
        Vec::from_iter(workers.into_iter().flat_map(|worker| worker.join().unwrap()))
    });
    let rate = samples.len() as f64 / began.elapsed().as_secs_f64();
    (samples, rate)
}

/// Runs on a timetable. The wait behind a slow run counts, so a stall is charged to all whom it would hold up.
pub fn paced(a_second: f64, goes_on: impl Fn() -> bool, mut run: impl FnMut(u64) -> Sample) -> Vec<Sample> {
    let (began, interval) = (Instant::now(), Duration::from_secs_f64(1.0 / a_second));
    let mut wait = Duration::ZERO;
    Vec::from_iter((0..).take_while(|_| goes_on()).map(|k: u32| {
        thread::sleep((interval * k).saturating_sub(began.elapsed()));
        let time = wait + run(k.into()).time;
        wait = time.saturating_sub(interval);
        Sample::of(time)
    }))
}

/// Times a wait for background work.
pub fn wait_until(mut holds: impl FnMut() -> bool) -> Sample {
    let began = Instant::now();
    while !holds() {
        assert!(began.elapsed() < Duration::from_secs(600), "it did not happen in ten minutes");
        thread::sleep(Duration::from_millis(5));
    }
    Sample::of(began.elapsed())
}
