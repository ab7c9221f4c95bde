//! Saved RSS, Atom and JSON feeds, and OPML lists of them.

use std::io::Read;
use std::path::{Path, PathBuf};

use newsvane_feeds::{Document, Feed, opml};

use super::gather;
use crate::error::InFile;
use crate::input::{self, read_problem};
use crate::pass::{Halt, Pass};
use crate::source::Reader;
use crate::{Encoding, Error, Problem, Progress, limits};

const ENDINGS: [&str; 5] = [".xml", ".rss", ".atom", ".rdf", ".json"];

pub struct Feeds(Vec<PathBuf>);

impl Feeds {
    pub fn find(paths: &[PathBuf]) -> Result<Self, Error> {
        let is_feed = |name: &str| ENDINGS.iter().any(|ending| name.ends_with(ending));
        gather(paths, 0, ".xml, .rss, .atom, .rdf or .json files", is_feed).map(Self)
    }
}

impl Reader for Feeds {
    fn files(&self) -> Vec<&Path> {
        self.0.iter().map(PathBuf::as_path).collect()
    }

    fn read(&self, pass: &mut Pass) -> Result<(), Halt> {
        for file in &self.0 {
            let feed = Feed::read(&whole(pass.open(file)?, file)?, pass.options.now).in_file(file)?;
            feed.entries.into_iter().try_for_each(|entry| pass.emit(entry.article))?;
        }
        Ok(())
    }
}

/// The subscriptions in an OPML file.
pub fn read_opml(file: &Path, encoding: Option<Encoding>) -> Result<opml::List, Error> {
    let text = input::open(file, encoding, &Progress::default())?;
    opml::read(&whole(text, file)?).in_file(file)
}

fn whole(text: impl Read, file: &Path) -> Result<Document, Error> {
    let mut bytes = Vec::new();
    text.take(limits::FEED_BYTES as u64 + 1).read_to_end(&mut bytes).map_err(read_problem).in_file(file)?;
    if bytes.len() > limits::FEED_BYTES {
        return Err(newsvane_feeds::Error::TooLarge(limits::FEED_BYTES as u64)).in_file(file);
    }
    Ok(Document::new(bytes))
}

impl From<newsvane_feeds::Error> for Problem {
    fn from(error: newsvane_feeds::Error) -> Self {
        match error {
            newsvane_feeds::Error::WrongEncoding(name) if name == "UTF-8" => Self::NotUtf8,
            other => Self::Feed(other),
        }
    }
}
