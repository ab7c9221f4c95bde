//! One module a subcommand, each with its `Args` and a `run`.

mod topics;

use crate::settings::Settings;

#[derive(clap::Subcommand)]
pub enum Command {
    /// Find the topics of articles or of a .txt file with one document a line
    Topics(topics::Args),
}

impl Command {
    pub fn run(self, _settings: Settings) -> anyhow::Result<()> {
        match self {
            Self::Topics(args) => topics::run(args),
        }
    }
}
