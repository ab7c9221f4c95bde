use std::cell::OnceCell;

use foldhash::HashSet;
use newsvane_records::Timestamp;

use super::linked::Linked;
use crate::catalogue::{Catalogue, Slot, SlotMap};
use crate::crowd::{Scales, product, scale};
use crate::math::{HOUR, dot};
use crate::readers::TRAIL;
use crate::taste::Taste;
use crate::{Engine, Method, Request, Signal};

/// Counts stop fading this long after the last record, so that a quiet site or an old log still has trends.
const MAX_SILENCE: f64 = 6.0 * HOUR;

/// One request on its way through the pipeline, with what the stages share.
pub(crate) struct Query<'a> {
    pub engine: &'a Engine,
    pub catalogue: &'a Catalogue,
    pub request: &'a Request,
    pub taste: Taste<'a>,
    /// The present, as far as counts and ages go. Embargoes and expiry go by the request's own time.
    pub moment: Timestamp,
    /// What turns a stored tally into its value at `moment`.
    pub fading: Scales,
    pub(super) excluded: HashSet<Slot>,
    linked: OnceCell<Linked<'a>>,
    votes: OnceCell<SlotMap<f32>>,
}

impl<'a> Query<'a> {
    pub fn new(engine: &'a Engine, request: &'a Request) -> Self {
        let moment = request.now.clamp(engine.clock, engine.clock.plus_seconds(MAX_SILENCE));
        Self {
            engine,
            catalogue: &engine.catalogue,
            request,
            taste: Taste::new(engine, request),
            moment,
            fading: engine.crowd.tallies.decay.factors(moment),
            excluded: request.filter.exclude.iter().filter_map(|id| engine.catalogue.slot(id)).collect(),
            linked: OnceCell::new(),
            votes: OnceCell::new(),
        }
    }

    /// A query in which only the last read leads to linked articles.
    pub(super) fn about(engine: &'a Engine, request: &'a Request) -> Self {
        let mut query = Self::new(engine, request);
        query.linked = Linked::new(&query, 1).into();
        query
    }

    pub fn is_blend(&self) -> bool {
        self.request.method == Method::Blend
    }

    pub fn uses(&self, signal: Signal) -> bool {
        !self.engine.settings.blend.without.contains(&signal)
    }

    /// Seconds from `time` to the present, and never negative.
    pub fn since(&self, time: Timestamp) -> f32 {
        self.moment.seconds_since(time).max(0.0) as f32
    }

    /// How many articles the reader has read in the visit that is going on.
    pub fn reads_in_visit(&self) -> usize {
        self.taste.reader.visit(self.moment, self.engine.crowd.visit_gap()).count()
    }

    /// The reader's last read before the visit that is going on.
    pub fn previous_visit(&self) -> Option<Timestamp> {
        self.taste.reader.trail().nth(self.reads_in_visit()).map(|read| read.time)
    }

    /// An article's reads, faded to the present.
    pub fn reads(&self, slot: Slot) -> Scales {
        product(&self.engine.crowd.tallies.of(slot).reads, &self.fading)
    }

    /// The score of `trending`. The week's reads order the articles whose last hours have faded to nothing.
    pub fn heat(&self, slot: Slot) -> f32 {
        let reads = self.reads(slot);
        reads[scale::HOUR] + 1e-9 * reads[scale::WEEK]
    }

    pub(super) fn linked(&self) -> &Linked<'a> {
        self.linked.get_or_init(|| Linked::new(self, self.engine.settings.crowd.linked_reads))
    }

    /// The cosine between the reader's topic interest and an article's topic mix.
    pub fn topic_fit(&self, slot: Slot) -> f32 {
        match (&self.engine.topics.model, self.taste.topic_interest()) {
            (Some(model), interest @ [_, ..]) => dot(interest, &model.of_article(&self.catalogue[slot]).mix),
            _ => 0.0,
        }
    }

    /// What the reader's neighbours have read, with the summed cosines of those who did.
    pub fn votes(&self) -> &SlotMap<f32> {
        self.votes.get_or_init(|| {
            let neighbours =
                if self.is_blend() { self.taste.closest_neighbours() } else { self.taste.neighbours() };
            // Looked up first and together, so that the waits for memory overlap.
            let readers =
                neighbours.iter().filter_map(|&(key, cosine)| Some((self.engine.readers.get(key)?, cosine)));
            let mut votes = self.catalogue.slot_map(TRAIL * neighbours.len());
            for (neighbour, cosine) in Vec::from_iter(readers) {
                let vote = |votes: &mut f32, ()| *votes += cosine;
                // `blend` has other ways to old articles, and a list should cost the same whoever the neighbours are.
                if self.is_blend() {
                    votes.update(neighbour.trail().map(|read| (read.article, ())), vote);
                } else {
                    let reads = neighbour.contacts().iter().filter(|contact| contact.is_read);
                    votes.update(Vec::from_iter(reads.map(|read| (read.article, ()))).into_iter(), vote);
                }
            }
            votes
        })
    }
}
