//! What sort of article it is, judged by who reads it and how, beside the sort that this reader reads.

use super::{Columns, Group, Query, log};
use crate::Signal;
use crate::catalogue::Slot;
use crate::crowd::scale;
use crate::math::add_scaled;

/// Each step back in the reader's trail, a read counts this much toward their usual sort.
const FADING: f32 = 0.9;

pub(super) const AUDIENCE: Group = Group { signal: Signal::Audience, formula: &[0.0; 14], fill: audience };

/// Its popularity, the share of its reads that begin a visit, how seasoned its readers are, and its length.
type Sort = [f32; 4];

fn audience(query: &Query<'_>, columns: Columns<'_>) {
    let tallies = &query.engine.crowd.tallies;
    let mean_experience =
        tallies.total.experience[scale::WEEK] / tallies.total.reads[scale::WEEK].max(f32::MIN_POSITIVE);
    let sort_of = |slot: Slot| -> Sort {
        let (tally, fading) = (tallies.of(slot), query.fading[scale::WEEK]);
        let reads = tally.reads[scale::WEEK] * fading;
        [
            log(8.0 * reads) - 2.0,
            3.0 * (tally.openings[scale::WEEK] * fading + 0.5) / (reads + 1.0),
            (tally.experience[scale::WEEK] * fading - mean_experience * reads) / (reads + 2.0),
            2.0 * log(query.catalogue[slot].vector.len() as f32),
        ]
    };
    let (mut usual, mut total) = (Sort::default(), f32::MIN_POSITIVE);
    for (steps, read) in query.taste.reader.trail().enumerate() {
        add_scaled(&mut usual, FADING.powi(steps as i32), &sort_of(read.article));
        total += FADING.powi(steps as i32);
    }
    let usual = usual.map(|sum| sum / total);
    let last = query.taste.reader.trail().next().map(|read| sort_of(read.article));
    columns.fill(|slot| {
        let own = sort_of(slot);
        let gaps = |to: Sort| -> Sort { std::array::from_fn(|part| (own[part] - to[part]).abs()) };
        let [[a, b, c, d], [e, f, g, h]] =
            last.map_or([Sort::default(); 2], |last| [gaps(usual), gaps(last)]);
        [own[1], own[2], own[3], usual[0], usual[1], usual[2], a, b, c, d, e, f, g, h]
    });
}
