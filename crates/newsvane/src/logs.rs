//! The server's log, on standard error.

use std::io::{self, IsTerminal};

use tracing::level_filters::LevelFilter;

#[derive(clap::Args)]
pub struct Logs {
    /// The least severe level to log: error, warn, info, or debug for a line a request
    #[arg(long, env = "NEWSVANE_LOG", default_value = "info", value_name = "LEVEL")]
    log_level: LevelFilter,
}

impl Logs {
    /// Logs text for a person at a terminal, and otherwise a JSON object a line.
    pub fn start(&self) {
        // A log on a full disk must not take the server with it.
        let logs = tracing_subscriber::fmt().with_max_level(self.log_level).with_target(false);
        let logs = logs.log_internal_errors(false).with_writer(io::stderr);
        if io::stderr().is_terminal() { logs.init() } else { logs.json().flatten_event(true).init() }
    }
}
