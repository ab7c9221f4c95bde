use std::cell::{OnceCell, RefCell};

use foldhash::{HashMap, HashSet};
use newsvane_records::{Curation, Id, Timestamp, Viewer};

use super::Eligible;
use super::covisited::CoVisited;
use crate::corpus::{Corpus, Document, Slot, SlotMap};
use crate::crowd::{Crowd, Scales, Tally, product, scale};
use crate::inputs::Inputs;
use crate::math::{HOUR, dot};
use crate::profile::Persona;
use crate::readers::{Interaction, Reader};
use crate::variant::Models;
use crate::{ArticleKey, Method, ReaderKey, Request, Settings, Signal};

/// Counts stop fading this long after the last record, so that a quiet site or an old log still has trends.
const MAX_SILENCE: f64 = 6.0 * HOUR;

/// One request on its way through the pipeline, with what the stages share.
pub(crate) struct Query<'a> {
    pub corpus: &'a Corpus,
    pub crowd: &'a Crowd,
    pub models: &'a Models,
    pub settings: &'a Settings,
    pub request: &'a Request,
    pub reader: &'a Reader,
    pub reader_key: Option<ReaderKey>,
    pub viewer: &'a Viewer,
    pub persona: Persona<'a>,
    /// Latest first.
    pub recent_reads: Vec<RecentRead<'a>>,
    /// The latest time in any record.
    pub clock: Timestamp,
    /// The present, as far as counts and ages go. Embargoes and expiry go by the request's own time.
    pub moment: Timestamp,
    /// What turns a stored tally into its value at `moment`.
    pub fading: Scales,
    /// The articles with a pin or a boost in force.
    pub(super) promotions: Vec<(Slot, Curation)>,
    pub(super) excluded: HashSet<ArticleKey>,
    /// The articles that have been passed over for a muted subject.
    pub(super) muted: RefCell<HashSet<ArticleKey>>,
    eligible: OnceCell<Eligible<'a>>,
    covisited: OnceCell<CoVisited<'a>>,
    votes: OnceCell<SlotMap<f32>>,
}

/// One of the reader's last reads. Its article may have been evicted, or never have arrived.
#[derive(Clone, Copy)]
pub(crate) struct RecentRead<'a> {
    pub time: Timestamp,
    pub slot: Option<Slot>,
    pub document: Option<&'a Document>,
    pub tally: &'a Tally,
}

impl RecentRead<'_> {
    /// The article's date, or else the latest that it can have been.
    pub fn date(&self) -> Timestamp {
        self.document.map_or(self.time, |document| document.date)
    }
}

impl<'a> Query<'a> {
    pub fn new(inputs: &'a Inputs, request: &'a Request) -> Self {
        let (corpus, crowd, clock) = (&inputs.state.corpus, &inputs.state.crowd, inputs.state.clock);
        let moment = request.now.clamp(clock, clock.plus_seconds(MAX_SILENCE));
        let recent_reads = inputs.reader.recent_reads().map(|read| {
            let slot = corpus.slot(read.article);
            let archived = || inputs.archived.get(&read.article).map(|document| &**document);
            RecentRead {
                time: read.time,
                slot,
                document: slot.and_then(|slot| corpus.get(slot)).or_else(archived),
                tally: slot.map_or(&crowd.counts.untouched, |slot| crowd.counts.of(slot)),
            }
        });
        let promotions = corpus.curations.promotions(request.now);
        Self {
            corpus,
            crowd,
            models: &inputs.models,
            settings: &inputs.settings,
            request,
            reader: &inputs.reader,
            reader_key: inputs.key,
            viewer: &inputs.viewer,
            persona: Persona::new(inputs),
            recent_reads: recent_reads.collect(),
            clock,
            moment,
            fading: crowd.counts.decay.factors(moment),
            promotions: promotions
                .filter_map(|(key, curation)| Some((corpus.slot(key)?, curation)))
                .collect(),
            excluded: request.filter.exclude.iter().map(Id::fingerprint).collect(),
            muted: RefCell::default(),
            eligible: OnceCell::new(),
            covisited: OnceCell::new(),
            votes: OnceCell::new(),
        }
    }

    pub fn is_blend(&self) -> bool {
        self.request.method == Method::Blend
    }

    pub fn uses(&self, signal: Signal) -> bool {
        !self.settings.blend.without.contains(&signal)
    }

    /// Seconds from `time` to the present, and never negative.
    pub fn since(&self, time: Timestamp) -> f32 {
        self.moment.seconds_since(time).max(0.0) as f32
    }

    /// What has passed between the reader and an article.
    #[inline]
    pub fn interaction(&self, slot: Slot) -> Option<&'a Interaction> {
        self.reader.interaction(self.corpus[slot].key)
    }

    /// How many articles the reader has read in the session that is going on.
    pub fn reads_in_session(&self) -> usize {
        self.reader.session(self.moment, self.settings.crowd.session_gap()).count()
    }

    /// The reader's last read before the session that is going on.
    pub fn previous_session(&self) -> Option<Timestamp> {
        self.recent_reads.get(self.reads_in_session()).map(|read| read.time)
    }

    /// An article's reads, faded to the present.
    pub fn reads(&self, slot: Slot) -> Scales {
        product(&self.crowd.counts.of(slot).reads, &self.fading)
    }

    /// The score of `trending`. The week's reads order the articles whose last hours have faded to nothing.
    pub fn heat(&self, slot: Slot) -> f32 {
        let reads = self.reads(slot);
        reads[scale::HOUR] + 1e-9 * reads[scale::WEEK]
    }

    pub fn eligible(&self) -> &Eligible<'a> {
        self.eligible.get_or_init(|| Eligible::new(self.corpus, self.viewer, self.request))
    }

    pub(super) fn covisited(&self) -> &CoVisited<'a> {
        self.covisited_with_last(self.settings.crowd.linked_reads)
    }

    /// The first call settles how many of the last reads lead to linked articles.
    pub(super) fn covisited_with_last(&self, reads: usize) -> &CoVisited<'a> {
        self.covisited.get_or_init(|| CoVisited::new(self, reads))
    }

    /// The cosine between the reader's topic interest and an article's topic mix.
    pub fn topic_fit(&self, slot: Slot) -> f32 {
        match (&self.models.topics.model, self.persona.topic_interest()) {
            (Some(model), interest @ [_, ..]) => model.with_mix(&self.corpus[slot], |mix| dot(interest, mix)),
            _ => 0.0,
        }
    }

    /// What the reader's neighbours have read, with the summed cosines of those who did.
    pub fn votes(&self) -> &SlotMap<f32> {
        self.votes.get_or_init(|| {
            let (interest, count) = (self.persona.topic_interest(), self.settings.lda.neighbours);
            let neighbours =
                HashMap::from_iter(self.models.topics.neighbours.nearest(interest, self.reader_key, count));
            let mut votes = self.corpus.slot_map(0);
            for read in self.crowd.reads.by(neighbours.keys().copied()) {
                if let Some(cosine) = neighbours.get(&read.reader)
                    && let Some(slot) =
                        self.corpus.slot(read.article).filter(|&slot| self.corpus.get(slot).is_some())
                {
                    *votes.get_or_insert_with(slot, || 0.0) += cosine;
                }
            }
            votes
        })
    }
}
