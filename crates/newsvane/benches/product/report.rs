//! Markdown tables, printed a row at a time so that a long run can be watched.

use std::panic::{self, AssertUnwindSafe};
use std::process::ExitCode;
use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

use crate::timing::{Limit, Sample};

/// With fewer runs, the 99th percentile is just the worst.
const RUNS_FOR_P99: usize = 100;

static FAILURES: AtomicU32 = AtomicU32::new(0);

pub struct Table {
    most_runs: u64,
}

impl Table {
    pub fn new(heading: &str, most_runs: u64) -> Self {
        println!("\n## {heading}\n\n| What | Runs | Median | p99 | Worst | Peak memory | Note |");
        println!("|---|---:|---:|---:|---:|---:|---|");
        Self { most_runs }
    }

    /// Prints a row for runs made one after another. Each is told its number.
    pub fn time(&self, what: &str, limit: Limit, run: impl FnMut(u64) -> Sample) {
        let (limit, began) = (Limit { runs: limit.runs.min(self.most_runs), ..limit }, Instant::now());
        self.row(what, || (0..).take_while(|&k| limit.allows(k, began)).map(run).collect());
    }

    /// The row takes its note from the last sample.
    pub fn row(&self, what: &str, measure: impl FnOnce() -> Vec<Sample>) {
        attempt(what, || {
            let samples = measure();
            let mut times = Vec::from_iter(samples.iter().map(|sample| sample.time));
            times.sort();
            let runs = times.len();
            let percentile = |percent: usize, least_runs: usize| {
                if runs < least_runs {
                    String::new()
                } else {
                    duration(times[(runs * percent).div_ceil(100) - 1])
                }
            };
            let (median, p99, worst) = (percentile(50, 1), percentile(99, RUNS_FOR_P99), percentile(100, 2));
            let memory = samples.iter().filter_map(|sample| sample.memory).max().map(megabytes);
            let (memory, note) = (memory.unwrap_or_default(), &samples.last().expect("nothing ran").note);
            println!("| {what} | {runs} | {median} | {p99} | {worst} | {memory} | {note} |");
        });
    }

    pub fn remark(&self, what: &str, note: &str) {
        println!("| {what} | | | | | | {note} |");
    }
}

/// Reports a panic as a row, so that one wrong answer does not cost the rest of a long run.
pub fn attempt(what: &str, work: impl FnOnce()) {
    if let Err(panic) = panic::catch_unwind(AssertUnwindSafe(work)) {
        FAILURES.fetch_add(1, Relaxed);
        let message = panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref().copied());
        let message = message.unwrap_or_default().replace(['\n', '|'], " ");
        println!("| {what} | | | | | | **Failed:** {message:.160} |");
    }
}

pub fn conclude() -> ExitCode {
    match FAILURES.load(Relaxed) {
        0 => ExitCode::SUCCESS,
        failures => {
            println!("\n**Failures: {failures}.**");
            ExitCode::FAILURE
        }
    }
}

pub fn duration(time: Duration) -> String {
    match time.as_secs_f64() {
        seconds @ 1.0.. => format!("{seconds:.1} s"),
        seconds @ 0.01.. => format!("{:.0} ms", seconds * 1e3),
        seconds => format!("{:.2} ms", seconds * 1e3),
    }
}

pub fn megabytes(bytes: u64) -> String {
    format!("{} MB", grouped(bytes / 1_000_000))
}

pub fn grouped(number: u64) -> String {
    indicatif::HumanCount(number).to_string()
}
