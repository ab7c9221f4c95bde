//! One module a subcommand, each with its `Args` and a `run`.

mod backup;
mod demo;
mod evaluate;
mod export;
mod feeds;
mod import;
mod keys;
mod recommend;
mod serve;
mod topics;

use crate::settings::Settings;

#[derive(clap::Subcommand)]
pub enum Command {
    /// Try it on a made-up newsroom, with no files and no network
    Demo(demo::Args),
    /// Add articles, events and choices from files to the store
    Import(Box<import::Args>),
    /// Write the store out as a log
    Export(export::Args),
    /// Print a reader's list
    Recommend(recommend::Args),
    /// Serve the HTTP API
    Serve(serve::Args),
    /// Follow, list, refresh and remove RSS, Atom and JSON feeds
    Feeds(feeds::Args),
    /// Make, list and revoke API keys
    Keys(keys::Args),
    /// Copy the store to a folder, even while it is being served
    Backup(backup::Args),
    /// Check a backup and copy it to a new --data folder
    Restore(backup::Args),
    /// Replay a log and compare methods on it
    Evaluate(Box<evaluate::Args>),
    /// Find the topics of articles or of a .txt file with one document a line
    Topics(topics::Args),
}

impl Command {
    pub fn run(self, settings: Settings) -> anyhow::Result<()> {
        match self {
            Self::Demo(args) => demo::run(args, settings),
            Self::Import(args) => import::run(*args, settings),
            Self::Export(args) => export::run(args, settings),
            Self::Recommend(args) => recommend::run(args, settings),
            Self::Serve(args) => serve::run(args, settings),
            Self::Feeds(args) => feeds::run(args, settings),
            Self::Keys(args) => keys::run(args, settings),
            Self::Backup(args) => backup::back_up(args),
            Self::Restore(args) => backup::restore(args),
            Self::Evaluate(args) => evaluate::run(*args, settings),
            Self::Topics(args) => topics::run(args),
        }
    }
}
