//! Matches `read` events to `shown` events, and counts them by arm and placement.

use std::collections::BTreeMap;
use std::mem;

use compact_str::CompactString;
use foldhash::HashMap;
use newsvane_records::{Event, Kind, Timestamp};
use newsvane_store::View;
use serde::Serialize;
use utoipa::ToSchema;

use super::rate::ReaderClicks;
use super::{Experiment, Lift, Rate};
use crate::Result;
use crate::lists::arm_of_list;

/// A read is sure to be matched to a showing that is this close to it. The bound limits the memory used.
const MATCH_SECONDS: f64 = 86_400.0;

/// An experiment's results.
#[derive(Clone, Debug, Serialize, ToSchema)]
pub struct Report {
    /// The experiment.
    #[serde(flatten)]
    pub experiment: Experiment,
    /// A result for each arm, in order.
    pub results: Vec<ArmResult>,
}

/// One arm's results.
#[derive(Clone, Debug, Serialize, ToSchema)]
pub struct ArmResult {
    /// The arm's name.
    pub arm: String,
    /// Click-through over all placements.
    #[serde(flatten)]
    pub overall: Rate,
    /// How it compares with the first arm, which has none.
    pub lift: Option<Lift>,
    /// Reads from this arm's lists that no `shown` event matches. They are in no rate.
    pub unmatched_reads: u64,
    /// Click-through in each placement.
    pub placements: Vec<PlacementResult>,
}

/// One arm's results in one box on the page.
#[derive(Clone, Debug, Serialize, ToSchema)]
pub struct PlacementResult {
    /// The `placement` of the `shown` events, if they had one.
    pub placement: Option<String>,
    /// Click-through there.
    #[serde(flatten)]
    pub rate: Rate,
}

type Placement = Option<CompactString>;

/// One article in one list for one reader, each by its fingerprint.
#[derive(PartialEq, Eq, Hash)]
struct Impression {
    arm: usize,
    reader: u64,
    list: u64,
    article: u64,
}

#[derive(Default)]
struct Outcome {
    shown_in: Option<Placement>,
    read: bool,
}

#[derive(Default)]
struct ArmClicks {
    overall: HashMap<u64, ReaderClicks>,
    placements: BTreeMap<Placement, HashMap<u64, ReaderClicks>>,
    unmatched_reads: u64,
}

pub(super) fn report(view: &View, experiment: Experiment) -> Result<Report> {
    let mut arms = Vec::from_iter(experiment.arms.iter().map(|_| ArmClicks::default()));
    // Two generations, so that an outcome stays open for between one and two spans of `MATCH_SECONDS`.
    let mut recent: HashMap<Impression, Outcome> = HashMap::default();
    let mut older: HashMap<Impression, Outcome> = HashMap::default();
    let mut turned = Timestamp::MIN;
    // Lists name their experiment, so a margin costs nothing and forgives senders' clocks.
    let end = experiment.stopped.map_or(Timestamp::MAX, |stopped| stopped.plus_seconds(MATCH_SECONDS));
    for event in view.events_since(experiment.started.plus_seconds(-MATCH_SECONDS)) {
        let event = event?;
        if event.time > end {
            break;
        }
        if event.time.seconds_since(turned) > MATCH_SECONDS {
            settle(mem::replace(&mut older, mem::take(&mut recent)), &mut arms);
            turned = event.time;
        }
        let Some(impression) = impression_of(&event, &experiment) else { continue };
        let outcome = older.get_mut(&impression).unwrap_or_else(|| recent.entry(impression).or_default());
        match event.kind {
            Kind::Read => outcome.read = true,
            _ => outcome.shown_in = outcome.shown_in.take().or(Some(event.placement)),
        }
    }
    settle(older.into_iter().chain(recent), &mut arms);
    Ok(Report { results: results(&experiment, &arms), experiment })
}

fn impression_of(event: &Event, experiment: &Experiment) -> Option<Impression> {
    let (reader, list) = (event.reader.as_ref()?, event.list.as_ref()?);
    let name =
        arm_of_list(list, &experiment.name).filter(|_| matches!(event.kind, Kind::Shown | Kind::Read))?;
    let arm = experiment.arms.iter().position(|arm| arm.name == name)?;
    Some(Impression {
        arm,
        reader: reader.fingerprint(),
        list: list.fingerprint(),
        article: event.article.fingerprint(),
    })
}

fn settle(outcomes: impl IntoIterator<Item = (Impression, Outcome)>, arms: &mut [ArmClicks]) {
    for (Impression { arm, reader, .. }, Outcome { shown_in, read }) in outcomes {
        let arm = &mut arms[arm];
        let Some(placement) = shown_in else {
            arm.unmatched_reads += 1;
            continue;
        };
        for counts in [&mut arm.overall, arm.placements.entry(placement).or_default()] {
            let clicks = counts.entry(reader).or_default();
            clicks.shown += 1;
            clicks.read += u64::from(read);
        }
    }
}

fn results(experiment: &Experiment, arms: &[ArmClicks]) -> Vec<ArmResult> {
    let rate = |counts: &HashMap<u64, ReaderClicks>| Rate::of(&Vec::from_iter(counts.values().copied()));
    let mut results: Vec<ArmResult> = Vec::new();
    for (arm, counts) in experiment.arms.iter().zip(arms) {
        let overall = rate(&counts.overall);
        let placements = counts.placements.iter().map(|(placement, counts)| PlacementResult {
            placement: placement.as_deref().map(Into::into),
            rate: rate(counts),
        });
        results.push(ArmResult {
            arm: arm.name.clone(),
            overall,
            lift: results.first().map(|control| overall.lift_over(&control.overall)),
            unmatched_reads: counts.unmatched_reads,
            placements: placements.collect(),
        });
    }
    results
}
