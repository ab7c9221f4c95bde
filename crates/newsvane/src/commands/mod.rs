//! One module a subcommand, each with its `Args` and a `run`.

mod evaluate;
mod topics;

use crate::settings::Settings;

#[derive(clap::Subcommand)]
pub enum Command {
    /// Replay a log and compare methods on it
    Evaluate(Box<evaluate::Args>),
    /// Find the topics of articles or of a .txt file with one document a line
    Topics(topics::Args),
}

impl Command {
    pub fn run(self, settings: Settings) -> anyhow::Result<()> {
        match self {
            Self::Evaluate(args) => evaluate::run(*args, settings),
            Self::Topics(args) => topics::run(args),
        }
    }
}
