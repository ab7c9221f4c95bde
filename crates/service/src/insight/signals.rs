use std::collections::BTreeMap;

use newsvane_engine::{Contribution, Signal};
use newsvane_records::Id;
use newsvane_store::View;

use super::Insight;
use crate::{Admin, ListRequest, Method, Result};

const READERS: usize = 50;
const EXAMPLES: usize = 6;
/// Readers are sought in the last minute of the log, and then further back until there are enough.
const REACH_SECONDS: [f64; 4] = [60.0, 3600.0, 86_400.0, 30.0 * 86_400.0];
const EVENTS_A_REACH: usize = 8000;

/// What moves `blend`'s scores, over the lists that recent readers would get now.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Signals {
    /// The readers sampled. With none, the sample is the list for somebody new.
    pub readers: usize,
    /// A few of them.
    pub examples: Vec<Id>,
    /// The items in their lists.
    pub items: usize,
    /// The signals that moved any score, the strongest first.
    pub strengths: Vec<SignalStrength>,
}

/// How much one signal moves scores.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct SignalStrength {
    /// The signal.
    pub signal: Signal,
    /// The mean size of its contribution to an item, for or against, in log-odds.
    pub mean: f64,
}

impl Insight {
    pub(super) fn sample_signals(&self) -> Result<Signals> {
        let readers = recent_readers(&self.node.read()?)?;
        let (mut sums, mut items) = (BTreeMap::<Signal, f64>::new(), 0);
        for reader in readers.iter().cloned().map(Some).chain(readers.is_empty().then_some(None)) {
            let request = ListRequest {
                reader,
                method: Some(Method::Blend),
                explain: Some(true),
                ..Default::default()
            };
            let list = self.lists.list(Admin::operator().caller(), request)?;
            items += list.items.len();
            for &Contribution { signal, value } in list.items.iter().flat_map(|item| &item.contributions) {
                *sums.entry(signal).or_default() += f64::from(value.abs());
            }
        }
        let strength = |(signal, sum)| SignalStrength { signal, mean: sum / items as f64 };
        let mut strengths = Vec::from_iter(sums.into_iter().map(strength));
        strengths.sort_by(|a, b| b.mean.total_cmp(&a.mean));
        Ok(Signals {
            readers: readers.len(),
            examples: readers.into_iter().take(EXAMPLES).collect(),
            items,
            strengths,
        })
    }
}

fn recent_readers(view: &View) -> Result<Vec<Id>> {
    let mut readers = Vec::new();
    let Some(latest) = view.latest_event()? else { return Ok(readers) };
    for reach in REACH_SECONDS {
        for event in view.events_since(latest.plus_seconds(-reach)).take(EVENTS_A_REACH) {
            readers.extend(event?.reader.filter(|reader| !readers.contains(reader)));
            if readers.len() == READERS {
                return Ok(readers);
            }
        }
    }
    Ok(readers)
}
