//! The command line.

use std::path::PathBuf;

use crate::data::Size;
use crate::sections::Section;
use crate::store::Database;

/// Times newsvane's commands, routes and pages on made-up data
#[derive(clap::Parser)]
#[command(
    bin_name = "cargo bench -p newsvane --bench product --",
    after_help = "NEWSVANE_BINARY names another binary to time. Relative paths start at crates/newsvane."
)]
pub struct Options {
    /// How much data to make
    #[arg(long, value_enum, default_value_t = Size::Usual)]
    pub size: Size,
    /// What to keep it in
    #[arg(long, value_enum, default_value_t = Database::Sqlite)]
    pub store: Database,
    /// The sections to run [default: all but nodes and soak]
    #[arg(long, value_enum, value_delimiter = ',', value_name = "NAME,...")]
    pub only: Vec<Section>,
    /// Keep the log and the SQLite store here, and use them again. The store keeps what sections write to it,
    /// until the section `import` makes it anew
    #[arg(long, value_name = "DIR")]
    pub keep: Option<PathBuf>,
    /// Cargo passes this.
    #[arg(long = "bench", hide = true)]
    _bench: bool,
}
