//! What an event tells the crowd. It depends on the reader's past, which the crowd does not hold.

use newsvane_records::{Action, Kind, Timestamp};
use smallvec::SmallVec;

use crate::corpus::ArticleKey;
use crate::readers::{Reader, ReaderKey};
use crate::settings;

/// More impressions on one reader than this say nothing more about an article.
const MAX_IMPRESSIONS: u8 = 8;
/// A reader whose events weigh less than this is taken for a crawler.
const CRAWLER_WEIGHT: f32 = 0.1;

#[derive(Clone, Debug)]
pub(crate) struct Observation {
    pub article: ArticleKey,
    pub time: Timestamp,
    pub(super) evidence: Evidence,
}

#[derive(Clone, Debug)]
pub(super) enum Evidence {
    /// A repeat, or an opinion.
    Nothing,
    Impression {
        weight: f32,
        /// Of the one click that its list is expected to get.
        share: f32,
    },
    /// An impression's list has turned out to be longer.
    FewerExpectedClicks(f32),
    FirstRead(FirstRead),
}

/// A reader's first read of an article.
#[derive(Clone, Debug)]
pub(super) struct FirstRead {
    /// The reader, unless they are anonymous or a crawler.
    pub person: Option<ReaderKey>,
    pub weight: f32,
    pub opens_session: bool,
    pub is_click: bool,
    pub earlier_reads: u32,
    /// The reads to link it to, latest first.
    pub earlier: SmallVec<[ArticleKey; 8]>,
}

impl Observation {
    /// From an action, and its reader as they were before it. An impression also has a share of its list.
    pub fn new(
        action: &Action,
        key: Option<ReaderKey>,
        reader: &Reader,
        share: f32,
        settings: &settings::Crowd,
    ) -> Self {
        let Action { article, kind, time, is_listed } = *action;
        let interaction = reader.interaction(article);
        let impressions = interaction.map_or(0, |interaction| interaction.impressions);
        let weight = weight(reader, time, settings);
        let evidence = match kind {
            Kind::Shown if impressions < MAX_IMPRESSIONS => Evidence::Impression { weight, share },
            Kind::Read if !interaction.is_some_and(|interaction| interaction.is_read) => {
                let earlier = reader.recent_reads().filter(|read| read.time <= time);
                let last = earlier.clone().next();
                Evidence::FirstRead(FirstRead {
                    person: key.filter(|_| weight >= CRAWLER_WEIGHT),
                    weight,
                    opens_session: last
                        .is_none_or(|last| time.seconds_since(last.time) >= settings.session_gap()),
                    is_click: is_listed || impressions > 0,
                    earlier_reads: reader.reads,
                    earlier: earlier.take(settings.linked_reads).map(|read| read.article).collect(),
                })
            }
            _ => Evidence::Nothing,
        };
        Self { article, time, evidence }
    }

    pub(super) fn fewer_expected_clicks(article: ArticleKey, time: Timestamp, clicks: f32) -> Self {
        Self { article, time, evidence: Evidence::FewerExpectedClicks(clicks) }
    }

    /// The same event, counting for nothing.
    pub fn without_evidence(self) -> Self {
        Self { evidence: Evidence::Nothing, ..self }
    }

    pub(super) fn expected_clicks(&self) -> f32 {
        match self.evidence {
            Evidence::Impression { weight, share } => weight * share,
            _ => 0.0,
        }
    }

    /// Whether it adds to what topics are fitted on.
    pub fn is_logged(&self) -> bool {
        matches!(self.evidence, Evidence::FirstRead(FirstRead { person: Some(_), .. }))
    }
}

pub(crate) fn is_crawler(reader: &Reader, now: Timestamp, settings: &settings::Crowd) -> bool {
    weight(reader, now, settings) < CRAWLER_WEIGHT
}

/// How much a reader's events count: one for a person, and ever less for a crawler.
fn weight(reader: &Reader, now: Timestamp, settings: &settings::Crowd) -> f32 {
    (settings.crawler_reads_per_day / reader.reads_per_day(now)).min(1.0).powi(3)
}
