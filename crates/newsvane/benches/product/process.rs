//! Running a command, and what the system says of processes and files.

use std::fs;
use std::path::Path;
use std::process::{Command, Stdio};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::{Duration, Instant};

use crate::timing::Sample;

/// The system's own figure for a child that has ended would be at least the size of this process.
const LOOK_AT_MEMORY_EVERY: Duration = Duration::from_millis(10);
const TICKS_A_SECOND: f64 = 100.0;

/// A command that succeeded.
pub struct Run {
    pub sample: Sample,
    pub printed: String,
}

impl Run {
    pub fn json(&self) -> serde_json::Value {
        serde_json::from_str(&self.printed).unwrap()
    }

    #[track_caller]
    pub fn prints(self, text: &str, at_least: usize) -> Sample {
        let (printed, found) = (&self.printed, self.printed.matches(text).count());
        assert!(found >= at_least, "{text:?} is there {found} times, not {at_least}: {printed:.300}");
        self.sample
    }
}

pub fn run(command: &mut Command) -> Run {
    let began = Instant::now();
    let child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    let (process, (running, ended)) = (child.id(), mpsc::channel::<()>());
    let watcher = thread::spawn(move || {
        let mut peak = None;
        while ended.recv_timeout(LOOK_AT_MEMORY_EVERY) == Err(RecvTimeoutError::Timeout) {
            peak = peak.max(peak_memory(process));
        }
        peak
    });
    let (output, time) = (child.wait_with_output().unwrap(), began.elapsed());
    drop(running);
    assert!(output.status.success(), "{:?}: {}", command.get_args(), String::from_utf8_lossy(&output.stderr));
    let memory = watcher.join().unwrap().filter(|_| time > LOOK_AT_MEMORY_EVERY * 10);
    Run {
        sample: Sample { time, memory, note: String::new() },
        printed: String::from_utf8(output.stdout).unwrap(),
    }
}

/// The most bytes that a running process has held.
pub fn peak_memory(process: u32) -> Option<u64> {
    let status = fs::read_to_string(format!("/proc/{process}/status")).ok()?;
    let kibibytes =
        status.lines().find_map(|line| line.strip_prefix("VmHWM:"))?.trim().strip_suffix(" kB")?;
    Some(kibibytes.parse::<u64>().ok()? * 1024)
}

/// A process's own, and that of its children that have ended.
pub fn processor_seconds(process: u32) -> f64 {
    let stat = fs::read_to_string(format!("/proc/{process}/stat")).unwrap_or_default();
    let fields = stat.rsplit(") ").take(1).flat_map(|rest| rest.split(' '));
    fields.skip(11).take(4).map(|ticks| ticks.parse::<f64>().unwrap()).sum::<f64>() / TICKS_A_SECOND
}

pub fn load_average() -> String {
    fs::read_to_string("/proc/loadavg").unwrap().split(' ').take(1).collect()
}

pub fn bytes_in(folder: &Path) -> u64 {
    fs::read_dir(folder).unwrap().map(|file| file.unwrap().metadata().unwrap().len()).sum()
}
