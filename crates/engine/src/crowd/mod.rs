//! What everyone is reading: fading counts for each article, and links between articles.

mod decay;
mod leaders;
mod links;
mod tallies;

pub(crate) use decay::{Scales, product, weighted_sum};
pub(crate) use links::{Links, Outgoing, channel};
use newsvane_records::{Event, Kind, Timestamp};
use serde::{Deserialize, Serialize};
use tallies::Reading;
pub(crate) use tallies::{Tallies, scale};

use crate::catalogue::{Catalogue, Slot};
use crate::math::{HOUR, MINUTE};
use crate::readers::{Read, Reader};
use crate::settings;

/// More showings to one reader than this say nothing more about an article.
const MAX_SHOWINGS: u8 = 8;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Crowd {
    pub tallies: Tallies,
    pub links: Links,
    settings: settings::Crowd,
}

impl Crowd {
    pub fn new(settings: &settings::Crowd) -> Self {
        let half_life = settings.half_life_hours * HOUR;
        Self { tallies: Tallies::new(half_life), links: Links::new(half_life), settings: settings.clone() }
    }

    /// The pause that ends a visit, in seconds.
    pub fn visit_gap(&self) -> f64 {
        self.settings.visit_minutes * MINUTE
    }

    /// How much a reader's events count: one for a person, and ever less for a crawler.
    pub fn weight_of(&self, reader: &Reader, now: Timestamp) -> f32 {
        (self.settings.crawler_reads_per_day / reader.reads_per_day(now)).min(1.0).powi(3)
    }

    /// Counts an event, given its reader as they were before it. Each reader's read of an article counts once.
    pub fn count(&mut self, event: &Event, article: Slot, reader: &Reader, list_length: usize) {
        let (time, contact) = (event.time, reader.contact(article));
        let showings = contact.map_or(0, |contact| contact.showings);
        match event.kind {
            Kind::Shown if showings < MAX_SHOWINGS => {
                self.tallies.count_showing(article, time, self.weight_of(reader, time), list_length);
            }
            Kind::Read if !contact.is_some_and(|contact| contact.is_read) => {
                let earlier = reader.trail().filter(|read| read.time <= time);
                let in_visit = earlier
                    .clone()
                    .next()
                    .is_some_and(|last| time.seconds_since(last.time) < self.visit_gap());
                let weight = self.weight_of(reader, time);
                let is_picked = event.list.is_some() || showings > 0;
                let reading =
                    Reading { time, weight, opens_visit: !in_visit, is_picked, earlier_reads: reader.reads };
                self.tallies.count_read(article, &reading);
                self.links.count(
                    Read { article, time },
                    earlier.take(self.settings.linked_reads),
                    in_visit,
                    weight,
                );
            }
            _ => {}
        }
    }

    /// Forgets the articles that the catalogue has freed, and the links to those that are no longer live.
    pub fn sweep(&mut self, catalogue: &Catalogue, is_freed: &[bool]) {
        self.tallies.sweep(is_freed);
        self.links.sweep(&catalogue.prospects(), is_freed);
    }
}
