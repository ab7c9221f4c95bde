use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, ensure};
use newsvane_feeds::opml;
use newsvane_ingest::{Encoding, read_opml};
use newsvane_records::{Id, Timestamp};
use newsvane_service::{FeedStatus, Refreshed, Service, Subscribed, Subscriber};

use crate::data::{Data, OPERATOR};
use crate::examples::examples;
use crate::settings::Settings;
use crate::table::{Column, Table};

#[derive(clap::Args)]
pub struct Args {
    #[command(subcommand)]
    action: Action,
    /// Act on this reader's own feeds. Without it they are the site's, whose articles every reader sees
    #[arg(long, global = true, value_name = "ID")]
    reader: Option<Id>,
    #[command(flatten)]
    data: Data,
}

#[derive(clap::Subcommand)]
enum Action {
    /// Follow a feed and fetch its articles
    #[command(after_help = examples(&[
        ("Find a site's feed, for every reader", "newsvane feeds add example.com --folder News"),
        ("For one reader alone", "newsvane feeds add https://example.org/rss --reader ann"),
    ]))]
    Add {
        /// The address of a feed, or of a site that has one
        address: String,
        /// Where to file it
        #[arg(long)]
        folder: Option<String>,
    },
    /// List the feeds and their health
    #[command(after_help = examples(&[
        ("The site's feeds", "newsvane feeds list"),
        ("Those that you added in the reader app", "newsvane feeds list --reader owner"),
    ]))]
    List {
        /// Every feed that the site or any reader follows
        #[arg(long, conflicts_with = "reader")]
        all: bool,
        /// Print JSON
        #[arg(long)]
        json: bool,
    },
    /// Stop following a feed
    #[command(after_help = examples(&[
        ("One of the site's feeds", "newsvane feeds remove https://example.org/rss"),
    ]))]
    Remove {
        /// The address that `feeds list` shows
        address: String,
    },
    /// Poll feeds now. With no address and no --reader, it polls everybody's
    #[command(after_help = examples(&[("Every feed", "newsvane feeds refresh")]))]
    Refresh {
        /// The address that `feeds list` shows
        address: Option<String>,
    },
    /// Print the feeds as OPML
    #[command(after_help = examples(&[
        ("For another reader app", "newsvane feeds export --reader owner > subscriptions.opml"),
    ]))]
    Export,
}

pub fn run(args: Args, settings: Settings) -> anyhow::Result<()> {
    let subscriber = &OPERATOR.subscriber(args.reader);
    if let Action::Add { address, .. } = &args.action {
        ensure!(!Path::new(address).is_file(), "{address} is a file, not an address: use `newsvane import`");
    }
    let service = match args.action {
        Action::Add { .. } => args.data.open(settings.service)?,
        _ => args.data.open_existing(settings.service)?,
    };
    if subscriber.reader().is_none()
        && matches!(args.action, Action::List { all: false, .. } | Action::Export)
    {
        hint_at_readers_feeds(&service)?;
    }
    let text = match args.action {
        Action::Add { address, folder } => {
            let added = service.feeds.subscribe(subscriber, &address, folder.as_deref());
            let Subscribed { feed, is_new } = added.context("no feed was added")?;
            let verb = if is_new { "Added" } else { "Already following" };
            format!(
                "{verb} {}, with {} entries, at {}\n",
                feed.name, feed.status.entries, feed.subscription.address
            )
        }
        Action::List { all: true, json: true } => {
            serde_json::to_string(&service.feeds.health(&OPERATOR)?)? + "\n"
        }
        Action::List { all: false, json: true } => {
            serde_json::to_string(&service.feeds.followed(subscriber)?)? + "\n"
        }
        Action::List { all, .. } => list(&service, subscriber, all)?.to_string(),
        Action::Remove { address } => return Ok(service.feeds.unsubscribe(subscriber, &address)?),
        Action::Refresh { address: None } if subscriber.reader().is_none() => {
            return report(&service.feeds.refresh_all(&OPERATOR)?);
        }
        Action::Refresh { address } => {
            return report(&service.feeds.refresh(subscriber, address.as_deref())?);
        }
        Action::Export => service.feeds.export_opml(subscriber)?,
    };
    Ok(io::stdout().write_all(text.as_bytes())?)
}

/// Feeds that were added in the reader app are not the site's, and would seem to be lost.
fn hint_at_readers_feeds(service: &Service) -> anyhow::Result<()> {
    let others = service
        .feeds
        .health(&OPERATOR)?
        .len()
        .saturating_sub(service.feeds.followed(&OPERATOR.subscriber(None))?.len());
    if others > 0 {
        eprintln!(
            "note: feeds left out because only readers follow them: {others}; name a reader, as in --reader owner"
        );
    }
    Ok(())
}

/// `import --format opml`. The files are taken whole or not at all.
pub fn import(
    files: &[PathBuf],
    encoding: Option<Encoding>,
    reader: Option<&Id>,
    open: impl FnOnce() -> anyhow::Result<Service>,
) -> anyhow::Result<()> {
    let mut all = opml::List::default();
    for file in files {
        let list = read_opml(file, encoding).context("nothing was imported")?;
        all.subscriptions.extend(list.subscriptions);
        all.skipped.extend(list.skipped);
    }
    let counts = open()?
        .feeds
        .add_subscriptions(&OPERATOR.subscriber(reader.cloned()), all)
        .context("nothing was imported")?;
    counts
        .skipped
        .iter()
        .for_each(|address| eprintln!("note: left out {address:?}, which is not a web address"));
    let (new, total) = (counts.new, counts.new + counts.known);
    Ok(writeln!(
        io::stdout(),
        "Imported {total} feeds ({new} new), which `serve` or `feeds refresh` will fetch"
    )?)
}

fn list(service: &Service, subscriber: &Subscriber, all: bool) -> anyhow::Result<Table> {
    let first = if all { Column::right("Subscribers") } else { Column::left("Folder").at_most(24) };
    let rest = [Column::left("Title").at_most(40), Column::right("Entries"), Column::left("Address")];
    let mut table = Table::new([first].into_iter().chain(rest).chain([Column::left("Health")]));
    let mut row = |first: String, title: &str, address: &str, status: &FeedStatus| {
        table.row([&first, title, &status.entries.to_string(), address, &health(status)]);
    };
    if all {
        for feed in service.feeds.health(&OPERATOR)? {
            let title = feed.status.title.as_deref().unwrap_or_default();
            row(feed.subscribers.to_string(), title, feed.address.as_str(), &feed.status);
        }
    } else {
        for feed in service.feeds.followed(subscriber)? {
            let folder = feed.subscription.folder.unwrap_or_default();
            row(folder, &feed.name, feed.subscription.address.as_str(), &feed.status);
        }
    }
    Ok(table)
}

fn health(status: &FeedStatus) -> String {
    let to_second = |time: Timestamp| Timestamp::from_seconds(time.millis() / 1000);
    match (&status.error, status.last_success) {
        (Some(error), _) => format!("{error}; next poll at {}", to_second(status.next_poll)),
        (None, Some(time)) => format!("well at {}", to_second(time)),
        (None, None) => "not polled yet".into(),
    }
}

fn report(refreshed: &[Refreshed]) -> anyhow::Result<()> {
    let headings =
        [Column::right("New"), Column::right("Edited"), Column::left("Address"), Column::left("Error")];
    let mut table = Table::new(headings);
    for Refreshed { address, polled } in refreshed {
        let error = polled.error.as_ref().map(ToString::to_string).unwrap_or_default();
        table.row([polled.new.to_string(), polled.edited.to_string(), address.to_string(), error]);
    }
    write!(io::stdout(), "{table}")?;
    let failed = refreshed.iter().filter(|feed| feed.polled.error.is_some()).count();
    ensure!(failed == 0, "{failed} of {} feeds had an error", refreshed.len());
    Ok(())
}
