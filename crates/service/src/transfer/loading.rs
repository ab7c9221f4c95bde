//! Writing an import's records.

use foldhash::{HashMap, HashSet};
use newsvane_ingest::{Provenance, Record, State};
use newsvane_records::{Article, FeedId, Id, Timestamp};
use newsvane_store::{Bulk, Writer};

use super::{Imported, Keys, choices};
use crate::Result;
use crate::articles::{carriers, was_deleted};
use crate::events::Copies;

pub struct Loader {
    keys: Keys,
    began: Timestamp,
    copies: Copies,
    /// The fingerprints of the articles that are dated by their `first_seen`.
    dated_by_sighting: HashSet<u64>,
    /// The first sighting of an article that comes with none.
    pub default_arrival: Timestamp,
    /// Whether followers are kept from its articles and events, to be told to replay instead.
    pub is_withheld: bool,
    pub outcome: Imported,
}

impl Loader {
    pub fn new(keys: Keys) -> Self {
        let began = Timestamp::now();
        Self {
            keys,
            began,
            copies: Copies::default(),
            dated_by_sighting: HashSet::default(),
            default_arrival: began,
            is_withheld: false,
            outcome: Imported::default(),
        }
    }

    /// Gives the articles that came with no first sighting.
    pub fn write(&mut self, bulk: &mut Bulk, batch: Vec<Record>) -> Result<Vec<Id>> {
        let (mut articles, mut events, mut states) = (Vec::new(), Vec::new(), Vec::new());
        for record in batch {
            match record {
                Record::Article { article, .. } if was_deleted(bulk, &article.id)? => {
                    self.outcome.deleted_articles += 1;
                }
                Record::Article { article, provenance } => articles.push((article, provenance)),
                Record::Event(mut event) => {
                    self.copies.tell_apart(&mut event);
                    events.push(event);
                }
                Record::State(state) => states.push(state),
                Record::Judgement(_) | Record::Labels(_) => {}
            }
        }
        let undated = articles.iter().filter(|(_, provenance)| provenance.first_seen.is_none());
        let undated = undated.map(|(article, _)| article.id.clone()).collect();
        self.put_articles(bulk, articles)?;
        bulk.load_events(&events, |id| self.dated_by_sighting.contains(&id.fingerprint()))?;
        if self.is_withheld {
            bulk.withhold_changes();
        }
        // Choices are never withheld, as one may hide or delete an article.
        self.put_choices(bulk, &states)?;
        Ok(undated)
    }

    pub fn put_choices(&mut self, writer: &mut Writer, states: &[State]) -> Result<()> {
        for state in states {
            if self.keys.admits(&state.kind) {
                choices::import(writer, state)?;
            } else {
                self.outcome.omitted_keys += 1;
            }
        }
        Ok(())
    }

    fn put_articles(&mut self, writer: &mut Writer, articles: Vec<(Article, Provenance)>) -> Result<()> {
        let (mut arrivals, mut known) = (Vec::new(), HashMap::<String, FeedId>::default());
        for (mut article, Provenance { first_seen, publishers_own }) in articles {
            if first_seen.is_some() && article.published.is_none() {
                self.dated_by_sighting.insert(article.id.fingerprint());
            }
            let addresses = if publishers_own { Vec::new() } else { article.take_feed_addresses() };
            let mut feeds = Vec::new();
            for address in addresses {
                if !known.contains_key(&address) {
                    known.insert(address.clone(), writer.intern_feed(&address)?.id);
                }
                feeds.push(known[&address]);
            }
            self.outcome.feeds_articles += usize::from(!feeds.is_empty());
            arrivals.push(((article, first_seen.unwrap_or(self.default_arrival).min(self.began)), feeds));
        }
        self.outcome.new_articles += carriers::put(writer, arrivals)?;
        Ok(())
    }
}
