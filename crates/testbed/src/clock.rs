//! A system clock that a test can set, for the programs that it starts.

use std::fs;
use std::path::PathBuf;
use std::process::Command;

/// It is right until it is set.
pub struct FakeClock {
    file: PathBuf,
}

impl FakeClock {
    /// One that keeps its setting in this file.
    pub fn new(file: PathBuf) -> Self {
        let clock = Self { file };
        clock.set_days_ahead(0);
        clock
    }

    /// Has a program go by this clock. Its monotonic clocks stay true.
    pub fn govern(&self, command: &mut Command) {
        command.env("LD_PRELOAD", env!("FAKETIME")).env("FAKETIME_TIMESTAMP_FILE", &self.file);
        command.env("FAKETIME_NO_CACHE", "1").env("FAKETIME_DONT_FAKE_MONOTONIC", "1");
    }

    /// It takes effect at once, also in programs that are running.
    pub fn set_days_ahead(&self, days: i32) {
        let draft = self.file.with_extension("draft");
        let written = fs::write(&draft, format!("{days:+}d")).and_then(|()| fs::rename(&draft, &self.file));
        written.expect("the clock's file can be written");
    }
}
