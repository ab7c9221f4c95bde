//! `backup` and `restore`. A backup is itself a store, so each is a copy.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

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
    copy(&Store::open_existing(&args.data.location)?, &args.folder)?;
    Ok(writeln!(io::stdout(), "Backed up {} to {}", args.data.location, args.folder.display())?)
}

pub fn restore(args: Args) -> anyhow::Result<()> {
    let backup = Store::open_existing(&Location::Folder(args.folder.clone()))?;
    backup.verify().context("nothing was restored")?;
    let Location::Folder(target) = &args.data.location else {
        anyhow::bail!("restore makes a folder: to move a backup to PostgreSQL, use export and import");
    };
    copy(&backup, target)?;
    Ok(writeln!(io::stdout(), "Restored {} to {}", args.folder.display(), args.data.location)?)
}

fn copy(store: &Store, folder: &Path) -> anyhow::Result<()> {
    let _spinner = progress::spinner("Copying");
    Ok(store.back_up(folder)?)
}
