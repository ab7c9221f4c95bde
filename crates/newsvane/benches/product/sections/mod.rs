//! What is timed. Sections run in the order in which they are declared, those that write most coming last.

mod commands;
mod console;
mod feeds;
mod lists;
mod loading;
mod nodes;
mod reader;
mod routes;
mod session;
mod snapshots;
mod soak;
mod traffic;

use crate::installation::Installation;

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum Section {
    /// Importing the log into a new store
    Import,
    /// The first start, stopping, and restarting from the snapshot
    Start,
    /// Every other command
    Commands,
    /// POST /v1/recommend, for every method and kind of reader
    Lists,
    /// Every other route
    Routes,
    /// The reader's and the console's pages and forms
    Pages,
    /// Lists while events stream in, and the rate of durable writes
    Traffic,
    /// Lists while models are fitted
    Refit,
    /// Lists and writes while snapshots are saved
    Snapshots,
    /// The processor time of three nodes on PostgreSQL, with data of its own
    Nodes,
    /// Memory through ten minutes of traffic, with data of its own
    Soak,
}

impl Section {
    pub fn runs_by_default(self) -> bool {
        !matches!(self, Self::Nodes | Self::Soak)
    }

    pub fn run(self, installation: &mut Installation) {
        if !matches!(self, Self::Lists | Self::Routes | Self::Pages | Self::Traffic) {
            installation.stop_server();
        }
        match self {
            Self::Import => loading::import(installation),
            Self::Start => loading::start(installation),
            Self::Commands => commands::run(installation),
            Self::Lists => lists::run(installation),
            Self::Routes => routes::run(installation),
            Self::Pages => {
                reader::run(installation);
                console::run(installation);
            }
            Self::Traffic => traffic::run(installation),
            Self::Refit => traffic::refit(installation),
            Self::Snapshots => snapshots::run(installation),
            Self::Nodes => nodes::run(installation),
            Self::Soak => soak::run(installation),
        }
    }
}
