use std::io::{self, Write};
use std::path::PathBuf;

use anyhow::Context;
use indicatif::HumanCount;
use newsvane_ingest::{Format, Source};
use newsvane_records::Id;
use newsvane_service::{Error, Imported, Keys};

use crate::data::{Data, OPERATOR};
use crate::files::Files;
use crate::progress;
use crate::settings::Settings;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    data: Data,
    /// Also import the keys in state.jsonl, which gives their holders access to this store
    #[arg(long)]
    keys: bool,
    /// For an OPML file, the reader who is to follow the feeds. Without it, they are the site's
    #[arg(long, value_name = "ID")]
    reader: Option<Id>,
    #[command(flatten)]
    files: Files,
}

pub fn run(args: Args, settings: Settings) -> anyhow::Result<()> {
    let is_opml = |path: &PathBuf| path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("opml"));
    let Files { format, paths, .. } = &args.files;
    if *format == Format::Opml || (*format == Format::Log && paths.iter().all(is_opml)) {
        let open = || args.data.open(settings.service);
        return super::feeds::import(paths, args.files.encoding, args.reader.as_ref(), open);
    }
    anyhow::ensure!(
        args.reader.is_none(),
        "--reader goes only with --format opml: other imports are for everyone"
    );
    let options = args.files.options().admitting_articles_of(settings.service.limits.article_bytes);
    let source = Source::open(paths, &options)?;
    let service = args.data.open(settings.service)?;
    let reading = source.progress();
    let bar = progress::bar("Importing bytes", reading.total());
    let keys = if args.keys { Keys::Included } else { Keys::Omitted };
    let imported = service.transfer.import(&OPERATOR, &source, keys, || bar.set_position(reading.done()));
    drop(bar);
    let Imported {
        read,
        new_articles,
        new_events,
        deleted_articles,
        feeds_articles,
        omitted_keys,
        latest_event,
    } = match imported {
        Err(error @ Error::Incomplete(_)) => return Err(error.into()),
        imported => imported.context("nothing was imported")?,
    };

    read.notices.iter().for_each(|notice| eprintln!("note: {notice}"));
    if deleted_articles > 0 {
        eprintln!("note: articles left out because they had been deleted: {deleted_articles}");
    }
    if feeds_articles > 0 {
        eprintln!(
            "note: articles that are only for subscribers of the feeds in their `feed` attribute: {feeds_articles}"
        );
    }
    if omitted_keys > 0 {
        eprintln!("note: the log's keys were left out: add --keys if this installation is moving");
    }
    super::recommend::hint_at_log_clock(latest_event);
    let [articles, new_articles, events, new_events, choices] = [
        read.articles,
        new_articles as u64,
        read.events,
        new_events as u64,
        read.states - omitted_keys as u64,
    ]
    .map(HumanCount);
    Ok(writeln!(
        io::stdout(),
        "Imported {articles} articles ({new_articles} new), {events} events ({new_events} new) \
         and {choices} choices into {}",
        args.data.location
    )?)
}
