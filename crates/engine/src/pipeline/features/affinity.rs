//! The reader's affinity for an article's categories and source.

use newsvane_text::Term;

use super::{Columns, Group, Query, log};
use crate::Signal;
use crate::profile::Affinities;

pub(super) const CATEGORY: Group = Group {
    signal: Signal::Category,
    features: &[
        ("first-share", 0.2),
        ("first-recent-share", 0.1),
        ("first-click-lift", 0.3),
        ("last-share", 0.2),
        ("last-recent-share", 0.1),
        ("last-click-lift", 0.3),
    ],
    fill: category,
};

pub(super) const SOURCE: Group = Group {
    signal: Signal::Source,
    features: &[("share", 0.2), ("recent-share", 0.1), ("click-lift", 0.5)],
    fill: source,
};

fn category(query: &Query<'_>, columns: Columns<'_>) {
    let [sections, subsections] = &query.persona.habits().categories;
    columns.fill(|_, document| {
        let [section, subsection] = document.categories;
        let mut features = [0.0; 6];
        features[..3].copy_from_slice(&affinity(sections, section));
        features[3..].copy_from_slice(&affinity(subsections, subsection));
        features
    });
}

fn source(query: &Query<'_>, columns: Columns<'_>) {
    let sources = &query.persona.habits().sources;
    columns.fill(|_, document| affinity(sources, document.source));
}

/// A value's share of all reads and of recent ones, and how much more often than usual it is clicked when shown.
#[inline]
fn affinity(affinities: &Affinities, value: Option<Term>) -> [f32; 3] {
    let Some(own) = value.and_then(|value| affinities.toward(value)) else { return [0.0; 3] };
    let all = affinities.total;
    let expected_clicks = (own.clicks + own.skips) * (all.clicks + 0.5) / (all.clicks + all.skips + 5.0);
    [
        log(100.0 * own.reads / (all.reads + 2.0)),
        log(20.0 * own.recent_reads / (all.recent_reads + 0.5)),
        2.0 * (log(own.clicks) - log(expected_clicks)),
    ]
}
