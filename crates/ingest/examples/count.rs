//! Reads the logs named on the command line and counts their records, which times the parsers alone.

use newsvane_ingest::{Error, Options, Source};

fn main() -> Result<(), Error> {
    let source = Source::open(std::env::args_os().skip(1), &Options::default())?;
    let summary = source.read(|_| Ok::<_, Error>(()))?;
    println!("{} articles, {} events", summary.articles, summary.events);
    Ok(())
}
