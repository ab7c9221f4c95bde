use std::io::{self, Write};
use std::path::PathBuf;

use anyhow::bail;
use indicatif::{DecimalBytes, HumanCount};
use newsvane_encoder::{Cache, Encoder, Hub, Model, Name, Progress};

use crate::data::{Data, OPERATOR};
use crate::examples::examples;
use crate::model::Choice;
use crate::progress;
use crate::settings::Settings;

#[derive(clap::Args)]
pub struct Args {
    #[command(subcommand)]
    action: Action,
}

#[derive(clap::Subcommand)]
enum Action {
    /// Download a model into your cache folder, unless it is there
    ///
    /// HF_ENDPOINT names a mirror of the hub. A download that was interrupted goes on where it ended.
    #[command(after_help = examples(&[
        ("The default, for many languages (480 MB)", "newsvane model fetch"),
        ("A small one for English (91 MB)", "newsvane model fetch --model sentence-transformers/all-MiniLM-L6-v2"),
    ]))]
    Fetch(Choice),
    /// Delete the embeddings that the stored articles were sent with
    ///
    /// Articles can then be sent with embeddings of another length, or be embedded by the server's model.
    #[command(after_help = examples(&[("Even beside a server", "newsvane model forget")]))]
    Forget(Data),
}

pub fn run(args: Args, settings: Settings) -> anyhow::Result<()> {
    match args.action {
        Action::Fetch(choice) => make_ready(choice),
        Action::Forget(data) => {
            let deleted = data.open_existing(settings.service)?.embeddings.forget(&OPERATOR)?;
            Ok(writeln!(io::stdout(), "Deleted the embeddings of {} articles", HumanCount(deleted as u64))?)
        }
    }
}

fn make_ready(choice: Choice) -> anyhow::Result<()> {
    let folder = match choice.model {
        Model::Default => fetch(&Name::default())?,
        Model::Hub(name) => fetch(&name)?,
        Model::Folder(folder) => Encoder::load(&folder).map(|_| folder)?,
        Model::None => bail!("the model is `none`, so there is nothing to fetch: name another with --model"),
    };
    Ok(writeln!(io::stdout(), "The model is ready in {}", folder.display())?)
}

fn fetch(name: &Name) -> anyhow::Result<PathBuf> {
    let mut bar = None;
    let show = |Progress { done, total }| {
        let bar = bar.get_or_insert_with(|| {
            eprintln!("Fetching {name} ({})", DecimalBytes(total));
            progress::bytes("Downloading", total)
        });
        bar.set_position(done);
    };
    Ok(Cache::of_user().fetch(&Hub::from_env()?, name, show)?)
}
