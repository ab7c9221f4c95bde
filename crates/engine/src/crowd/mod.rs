//! What everyone is reading: fading counts for each article, links between articles, and the latest reads.

mod counts;
mod covisitation;
mod decay;
mod leaders;
mod links;
mod observation;
mod read_log;
mod shown_lists;

pub(crate) use counts::{ColdStart, Counts, Tally, scale};
pub(crate) use covisitation::{CoVisitation, adjacent, together};
pub(crate) use decay::{Scales, product, weighted_sum};
pub(crate) use links::Outgoing;
use observation::{Evidence, FirstRead};
pub(crate) use observation::{Observation, is_crawler};
pub(crate) use read_log::{LoggedRead, ReadLog};
use serde::{Deserialize, Serialize};
pub(crate) use shown_lists::ShownLists;
use smallvec::SmallVec;

use crate::Settings;
use crate::corpus::{Corpus, Renumbering, Slot};
use crate::math::{DAY, HOUR};

/// A clone costs next to nothing, and shares all that neither changes.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Crowd {
    pub counts: Counts,
    pub covisitation: CoVisitation,
    pub reads: ReadLog,
}

impl Crowd {
    pub fn new(settings: &Settings) -> Self {
        let half_life = (settings.crowd.half_life_hours * HOUR) as f32;
        Self {
            counts: Counts::new(half_life),
            covisitation: CoVisitation::new(half_life),
            reads: ReadLog::new(settings.lda.max_tokens),
        }
    }

    /// Counts an event about the article in `slot`.
    pub fn count(&mut self, observation: &Observation, slot: Slot, corpus: &Corpus, settings: &Settings) {
        let Observation { article, time, ref evidence } = *observation;
        match evidence {
            Evidence::Nothing => self.counts.touch(slot, time),
            &Evidence::Impression { weight, share } => {
                self.counts.count_impression(slot, time, weight, share)
            }
            &Evidence::FewerExpectedClicks(clicks) => self.counts.take_expected_clicks(slot, time, clicks),
            Evidence::FirstRead(read) => {
                self.counts.count_read(slot, time, read);
                let earlier: SmallVec<[_; 8]> =
                    read.earlier.iter().map(|&earlier| corpus.slot(earlier)).collect();
                if let Some(&Some(last)) = earlier.first().filter(|_| !read.opens_session) {
                    self.covisitation.count_next(last, slot, time, read.weight);
                }
                self.covisitation.count_together(&earlier, slot, time, read.weight);
                // A back-fill of old reads must not push this month's out of the log.
                let lateness = self.counts.total.last_read.map_or(0.0, |last| last.seconds_since(time));
                if let Some(reader) = read.person.filter(|_| lateness <= settings.live.days * DAY) {
                    self.reads.push(LoggedRead { time, reader, article }, settings.blend.small_crowd);
                }
            }
        }
    }

    /// Forgets the articles that are evicted.
    pub fn renumber(&mut self, slots: &Renumbering) {
        if slots.evicts_any() {
            self.counts.renumber(slots);
            self.covisitation.renumber(slots);
        }
    }
}
