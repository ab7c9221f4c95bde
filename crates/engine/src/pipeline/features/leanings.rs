//! The reader's taste for an article's categories and source.

use newsvane_text::Term;

use super::{Columns, Group, Query, log};
use crate::Signal;
use crate::taste::Leanings;

pub(super) const CATEGORY: Group =
    Group { signal: Signal::Category, formula: &[0.2, 0.1, 0.3, 0.2, 0.1, 0.3], fill: category };

pub(super) const SOURCE: Group = Group { signal: Signal::Source, formula: &[0.2, 0.1, 0.5], fill: source };

fn category(query: &Query<'_>, columns: Columns<'_>) {
    let [sections, subsections] = &query.taste.habits().categories;
    columns.fill(|slot| {
        let [section, subsection] = query.catalogue[slot].categories;
        let ([a, b, c], [d, e, f]) = (leaning(sections, section), leaning(subsections, subsection));
        [a, b, c, d, e, f]
    });
}

fn source(query: &Query<'_>, columns: Columns<'_>) {
    let sources = &query.taste.habits().sources;
    columns.fill(|slot| leaning(sources, query.catalogue[slot].source));
}

/// A value's share of all reads and of recent ones, and how much more often than usual it is picked when shown.
fn leaning(leanings: &Leanings, value: Option<Term>) -> [f32; 3] {
    if value.is_none() {
        return [0.0; 3];
    }
    let (own, all) = (leanings.toward(value), leanings.total);
    let expected_picks = (own.picks + own.skips) * (all.picks + 0.5) / (all.picks + all.skips + 5.0);
    [
        log(100.0 * own.reads / (all.reads + 2.0)),
        log(20.0 * own.recent_reads / (all.recent_reads + 0.5)),
        2.0 * (log(own.picks) - log(expected_picks)),
    ]
}
