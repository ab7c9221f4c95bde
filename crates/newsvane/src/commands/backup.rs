//! `backup` and `restore`. A backup is itself a store, so each is a copy.

use std::io::{self, Write};
use std::path::PathBuf;

use anyhow::Context;
use newsvane_store::{Location, Store};

use crate::data::Data;
use crate::progress;

#[derive(clap::Args)]
pub struct Args {
    /// The backup's folder
    folder: PathBuf,
    #[command(flatten)]
    data: Data,
}

pub fn back_up(args: Args) -> anyhow::Result<()> {
    let store = Store::open_existing(&args.data.location)?;
    let spinner = progress::spinner("Copying");
    store.back_up(&args.folder)?;
    drop(spinner);
    Ok(writeln!(io::stdout(), "Backed up {} to {}", args.data.location, args.folder.display())?)
}

pub fn restore(args: Args) -> anyhow::Result<()> {
    let Location::Folder(target) = &args.data.location else {
        anyhow::bail!("restore makes a folder: to move a backup to PostgreSQL, use export and import");
    };
    let spinner = progress::spinner("Copying");
    Store::restore(&args.folder, target).context("nothing was restored")?;
    drop(spinner);
    Ok(writeln!(io::stdout(), "Restored {} to {}", args.folder.display(), args.data.location)?)
}
