//! What sort of article it is, judged by who reads it and how, beside the sort that this reader reads.

use super::{Columns, Group, Query, log};
use crate::Signal;
use crate::corpus::Document;
use crate::crowd::{Tally, scale};
use crate::math::add_scaled;

/// Each step back among the reader's last reads, one counts this much toward their usual sort.
const FADING: f32 = 0.9;

pub(super) const AUDIENCE: Group = Group {
    signal: Signal::Audience,
    features: &[
        ("opening-share", 0.0),
        ("experience", 0.0),
        ("length", 0.0),
        ("usual-popularity", 0.0),
        ("usual-opening-share", 0.0),
        ("usual-experience", 0.0),
        ("popularity-gap-to-usual", 0.0),
        ("opening-share-gap-to-usual", 0.0),
        ("experience-gap-to-usual", 0.0),
        ("length-gap-to-usual", 0.0),
        ("popularity-gap-to-last", 0.0),
        ("opening-share-gap-to-last", 0.0),
        ("experience-gap-to-last", 0.0),
        ("length-gap-to-last", 0.0),
    ],
    fill: audience,
};

/// Its popularity, the share of its reads that begin a session, how seasoned its readers are, and its length.
type Sort = [f32; 4];

fn audience(query: &Query<'_>, columns: Columns<'_>) {
    let counts = &query.crowd.counts;
    let mean_experience =
        counts.total.experience[scale::WEEK] / counts.total.reads[scale::WEEK].max(f32::MIN_POSITIVE);
    let sort_of = |tally: &Tally, document: Option<&Document>| -> Sort {
        let fading = query.fading[scale::WEEK];
        let reads = tally.reads[scale::WEEK] * fading;
        [
            log(8.0 * reads) - 2.0,
            3.0 * (tally.openings[scale::WEEK] * fading + 0.5) / (reads + 1.0),
            (tally.experience[scale::WEEK] * fading - mean_experience * reads) / (reads + 2.0),
            2.0 * log(document.map_or(0, |document| document.vector.len()) as f32),
        ]
    };
    let (mut usual, mut total) = (Sort::default(), f32::MIN_POSITIVE);
    for (read, steps) in query.recent_reads.iter().zip(0..) {
        add_scaled(&mut usual, FADING.powi(steps), &sort_of(read.tally, read.document));
        total += FADING.powi(steps);
    }
    let usual = usual.map(|sum| sum / total);
    let last = query.recent_reads.first().map(|read| sort_of(read.tally, read.document));
    columns.fill(|slot, document| {
        let own = sort_of(counts.of(slot), Some(document));
        let gaps = |to: Sort| -> Sort { std::array::from_fn(|part| (own[part] - to[part]).abs()) };
        let mut features = [0.0; 14];
        features[..3].copy_from_slice(&own[1..]);
        features[3..6].copy_from_slice(&usual[..3]);
        if let Some(last) = last {
            features[6..10].copy_from_slice(&gaps(usual));
            features[10..].copy_from_slice(&gaps(last));
        }
        features
    });
}
