//! The sections that follow a score along some axis.

use std::collections::BTreeSet;

use indexmap::{IndexMap, IndexSet};

use super::overview::is_curve;
use super::{Cell, Drawing, Section, Table, measured, metrics_by_measure};
use crate::Outcome;
use crate::outcome::Contender;
use crate::scores::{Measure, Metric, Slice};

pub(super) fn by_list_size(ranked: &[&Contender]) -> Section {
    let table = |metrics: Vec<Metric>| {
        let columns =
            metrics.iter().filter_map(|&metric| Some((metric.depth?.to_string(), metric, Slice::All)));
        Table::of_scores(ranked, columns).captioned(metrics[0].measure.title()).drawn_over("list size")
    };
    let tables = metrics_by_measure(ranked).into_iter().filter(|group| is_curve(group)).map(table).collect();
    Section { heading: "By list size".into(), guide: "Higher is better.", tables }
}

/// A table for each contender, with a row for each list size, as in the tracking paper.
pub(super) fn by_month(ranked: &[&Contender]) -> Section {
    let monthly = measured(ranked).into_iter().filter(|(_, slice)| matches!(slice, Slice::Month { .. }));
    let (metrics, months): (BTreeSet<_>, BTreeSet<_>) = monthly.unzip();
    let table = |contender: &&Contender| {
        let row = |&metric: &Metric| {
            let cells = months.iter().map(|&month| Cell::of(contender, metric, month)).collect();
            Some((metric.depth?.to_string(), cells))
        };
        let table = Table::new("List size", &months, metrics.iter().filter_map(row).collect());
        let drawing = Drawing::Lines { axis: "month".into(), has_full_scale: true };
        Table { drawing, ..table.captioned(format!("Precision of {}", contender.label())) }
    };
    Section {
        heading: "Month by month".into(),
        guide: "Each line is a list size. Each month has a list of its own, and what a method has learnt \
                carries over to the next.",
        tables: ranked.iter().filter(|_| !months.is_empty()).map(table).collect(),
    }
}

pub(super) fn by_history(ranked: &[&Contender], headline: Metric) -> Section {
    let histories = measured(ranked).into_iter().filter(|(_, slice)| matches!(slice, Slice::History { .. }));
    let table = Table::of_scores(ranked, histories.map(|(metric, slice)| (slice.to_string(), metric, slice)));
    let table = (table.columns.len() > 1).then(|| table.captioned(headline).drawn_over("earlier reads"));
    Section {
        heading: "By length of history".into(),
        guide: "The cases are divided by how many articles their reader had read before. Where a method \
                knows nothing of a reader, it falls back on what is trending.",
        tables: Vec::from_iter(table),
    }
}

pub(super) fn by_setting(outcome: &Outcome) -> Section {
    let names: IndexSet<_> =
        outcome.contenders.iter().flat_map(|contender| contender.variation.names()).collect();
    let headline = outcome.setup.headline;
    let recall = Metric { measure: Measure::Recall, ..headline };
    let curves = names.iter().flat_map(|name| [headline, recall].map(|metric| curve(outcome, name, metric)));
    Section {
        heading: "By setting".into(),
        guide: "Every value is scored on the same cases. The best of many values is flattered a little by \
                chance, so confirm it on another period.",
        tables: curves.flatten().collect(),
    }
}

/// `metric` at each value of one setting, with a row for each method and each choice of the others.
fn curve(outcome: &Outcome, name: &str, metric: Metric) -> Option<Table> {
    let mut values = IndexSet::new();
    let mut lines: IndexMap<String, IndexMap<&str, Cell>> = IndexMap::new();
    for contender in &outcome.contenders {
        if let Some(value) = contender.variation.value_of(name) {
            contender.scores.get(metric, Slice::All)?;
            values.insert(value);
            let line = format!("{}{}", contender.name, contender.variation.without(name));
            lines.entry(line).or_default().insert(value, Cell::of(contender, metric, Slice::All));
        }
    }
    let rows = lines.into_iter().map(|(line, cells)| {
        (line, values.iter().map(|value| cells.get(value).cloned().unwrap_or(Cell::Empty)).collect())
    });
    Some(
        Table::new("Method", &values, rows.collect())
            .captioned(format!("{metric} by {name}"))
            .drawn_over(name),
    )
}
