//! Times every feature of the real binary on made-up data, and prints Markdown tables. Linux only.
//!
//! `data` makes the data, `installation` holds the store and its server, and each of `sections` prints a table.
//! A timing that gets a wrong answer panics, which `report` turns into a failed row and a failed run.
#![allow(clippy::unwrap_used, reason = "a failure ends the measurement")]

mod answer;
mod data;
mod installation;
mod options;
mod process;
mod report;
mod sections;
#[allow(dead_code, reason = "the tests use the rest")]
#[path = "../../tests/it/site.rs"]
mod site;
mod store;
mod timing;

use std::process::{Command, ExitCode};
use std::{env, path};

use clap::{Parser, ValueEnum};

use crate::installation::Installation;
use crate::options::Options;
use crate::sections::Section;

fn main() -> ExitCode {
    let options = Options::parse();
    let is_wanted = |section: &&Section| match options.only.as_slice() {
        [] => section.runs_by_default(),
        only => only.contains(section),
    };
    report::attempt("The benchmark", || {
        let mut installation = Installation::new(&options);
        for section in Section::value_variants().iter().filter(is_wanted) {
            report::attempt("The rest of this section", || section.run(&mut installation));
        }
        installation.stop_server();
    });
    report::conclude()
}

/// The binary that is timed.
fn newsvane() -> Command {
    let binary = env::var_os("NEWSVANE_BINARY").unwrap_or_else(|| env!("CARGO_BIN_EXE_newsvane").into());
    let mut command = Command::new(path::absolute(binary).unwrap());
    command.env_remove("NEWSVANE_LOG");
    if env::var_os("NEWSVANE_MODEL").is_none() {
        command.env("NEWSVANE_MODEL", "none");
    }
    command
}

fn succeeds(command: &mut Command) {
    process::run(command);
}
