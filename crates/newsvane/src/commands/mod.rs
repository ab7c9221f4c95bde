//! One module a subcommand, each with its `Args` and a `run`.

use crate::settings::Settings;

#[derive(clap::Subcommand)]
pub enum Command {}

impl Command {
    pub fn run(self, _settings: Settings) -> anyhow::Result<()> {
        match self {}
    }
}
