use std::io::{self, Write};
use std::path::PathBuf;

use indicatif::HumanCount;
use newsvane_service::Keys;

use crate::data::{Data, OPERATOR};
use crate::progress;
use crate::settings::Settings;

#[derive(clap::Args)]
pub struct Args {
    /// Where to write articles.jsonl, events.csv and state.jsonl
    folder: PathBuf,
    #[command(flatten)]
    data: Data,
    /// Also export the hashes of keys and the secret that signs tokens
    #[arg(long)]
    keys: bool,
}

pub fn run(args: Args, settings: Settings) -> anyhow::Result<()> {
    let service = args.data.open_existing(settings.service)?;
    let counter = progress::counter("Exporting records");
    let keys = if args.keys { Keys::Included } else { Keys::Omitted };
    let counts = service.transfer.export(&OPERATOR, &args.folder, keys, || counter.inc(1))?;
    drop(counter);
    let [articles, events, choices] = [counts.articles, counts.events, counts.choices].map(HumanCount);
    let folder = args.folder.display();
    Ok(writeln!(
        io::stdout(),
        "Exported {articles} articles, {events} events and {choices} choices to {folder}"
    )?)
}
