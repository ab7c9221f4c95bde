use std::collections::HashSet;
use std::time::Instant;

use newsvane_records::Timestamp;
use url::Url;

use super::{Fetched, Fetcher, Validators};
use crate::html::feed_links;
use crate::{Document, Error, Feed};

/// The most links of a page that are tried.
const LINKS: usize = 4;

/// Where sites keep a feed that they do not link to.
const USUAL_PLACES: [&str; 6] = ["/feed", "/rss", "/feed.xml", "/rss.xml", "/atom.xml", "/index.xml"];

/// A feed, and where it is.
#[derive(Clone, Debug, PartialEq)]
pub struct Found {
    /// The address to poll.
    pub address: Url,
    /// What it holds now.
    pub feed: Feed,
    /// For the next request.
    pub validators: Validators,
}

impl Fetcher {
    /// The feed at `address`, or else the feed of the site there. The whole search has one limit of time.
    pub fn discover(&self, address: &Url, now: Timestamp) -> Result<Found, Error> {
        let deadline = self.deadline();
        let (page, validators) = self.document_by(address, deadline)?;
        let mut failure = match Feed::read(&page, now) {
            Ok(feed) => return Ok(Found { address: address.clone(), feed, validators }),
            Err(Error::NotAFeed | Error::Empty) => None,
            Err(error) => Some(error),
        };
        // Links are ASCII in nearly every page, so its encoding does not matter.
        let base = page.address.as_ref().unwrap_or(address);
        let mut links = feed_links(&String::from_utf8_lossy(&page.bytes), base);
        links.truncate(LINKS);
        // A broken feed is reported as that, not replaced by a guess.
        let guesses =
            USUAL_PLACES.iter().filter(|_| failure.is_none()).filter_map(|path| base.join(path).ok());
        let candidates = Vec::from_iter(links.iter().cloned().chain(guesses));
        let mut tried = HashSet::from([address]);
        for address in candidates.iter().filter(|address| tried.insert(address)) {
            let found = self.document_by(address, deadline).and_then(|(document, validators)| {
                Ok(Found { address: address.clone(), feed: Feed::read(&document, now)?, validators })
            });
            match found {
                Ok(found) => return Ok(found),
                Err(error) if links.contains(address) => failure = failure.or(Some(error)),
                Err(_) => {}
            }
        }
        Err(failure.unwrap_or(Error::NoFeedFound))
    }

    /// Fetches a document, whether or not it has changed.
    pub fn document(&self, address: &Url) -> Result<Document, Error> {
        Ok(self.document_by(address, self.deadline())?.0)
    }

    fn document_by(&self, address: &Url, deadline: Instant) -> Result<(Document, Validators), Error> {
        match self.fetch_by(address, &Validators::default(), deadline)? {
            Fetched::Changed(document, validators) => Ok((document, validators)),
            Fetched::Unchanged => Err(Error::Status { status: 304, retry_after: None }),
        }
    }
}
