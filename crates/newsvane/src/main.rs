//! The `newsvane` command: it parses arguments and wires the libraries together.

mod commands;
mod data;
mod examples;
mod files;
mod logs;
mod model;
mod names;
mod output;
mod progress;
mod settings;
mod table;

use std::io;
use std::path::PathBuf;
use std::process::ExitCode;

use clap::Parser;

use crate::commands::Command;
use crate::examples::examples;
use crate::settings::Settings;

/// With the system's allocator, what each of a server's many threads frees stays with that thread.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// A self-hosted news recommender: articles and reading events in, personal lists out.
#[derive(Parser)]
#[command(version)]
#[command(after_help = examples(&[
    ("See it work on made-up news", "newsvane demo"),
    ("Serve the reader, the box and the API", "newsvane serve"),
    ("Find which method suits a log", "newsvane evaluate my-log/"),
]))]
struct Cli {
    /// A TOML file of settings; the defaults need no editing
    #[arg(long, global = true, env = "NEWSVANE_SETTINGS", value_name = "FILE", display_order = 900)]
    settings: Option<PathBuf>,
    #[command(subcommand)]
    command: Command,
}

fn main() -> ExitCode {
    let cli = Cli::parse();
    match Settings::load(cli.settings.as_deref()).and_then(|settings| cli.command.run(settings)) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) if is_closed_pipe(&error) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {}", format!("{error:#}").trim_end());
            ExitCode::FAILURE
        }
    }
}

/// `newsvane ... | head` closes the pipe early, which is not a failure.
fn is_closed_pipe(error: &anyhow::Error) -> bool {
    error.downcast_ref::<io::Error>().is_some_and(|error| error.kind() == io::ErrorKind::BrokenPipe)
}
