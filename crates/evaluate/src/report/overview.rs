//! The sections that every report has.

use super::{Cell, Drawing, Section, Table, metrics_by_measure};
use crate::Estimate;
use crate::outcome::{Contender, best_other};
use crate::scores::{Measure, Metric, Slice};

pub(super) fn finding(ranked: &[&Contender], headline: Metric) -> String {
    let best = ranked[0];
    let score =
        format!("{headline} is {} for {}", Cell::of(best, headline, Slice::All).value(), best.label());
    match ranked.get(1).and_then(|second| Some((second.label(), best.lead_over(second, headline)?))) {
        None => format!("{score}."),
        Some((second, lead)) if lead.is_clear_of_zero() => {
            format!("{score}, which is clearly the best: it leads {second} by {:.3}.", lead.value)
        }
        Some((second, _)) => {
            format!("{score}, the highest, but this log cannot tell it apart from {second}.")
        }
    }
}

pub(super) fn ranking(ranked: &[&Contender], headline: Metric) -> Section {
    let mut table = Table::of_scores(ranked, [(headline.to_string(), headline, Slice::All)]);
    table.drawing = Drawing::Bars;
    if ranked.len() > 1 {
        table.columns.extend(["Difference".into(), "From the best other".into()]);
        for (contender, (_, cells)) in ranked.iter().zip(&mut table.rows) {
            let against = best_other(ranked, contender)
                .and_then(|rival| Some((rival.label(), contender.lead_over(rival, headline)?)));
            cells.extend(against.map_or([Cell::Empty, Cell::Empty], |(rival, lead)| {
                [Cell::Difference(lead), Cell::Text(format!("{} {rival}", standing(lead)))]
            }));
        }
    }
    Section {
        heading: "Ranking".into(),
        guide: "Each ± gives a 95% interval, taken between readers. Differences are paired reader by reader, so \
                one can be clear although two intervals overlap.",
        tables: vec![table],
    }
}

fn standing(lead: Estimate) -> &'static str {
    match (lead.is_clear_of_zero(), lead.value > 0.0) {
        (true, true) => "better than",
        (true, false) => "worse than",
        (false, _) => "not clearly different from",
    }
}

/// The measures of accuracy that were not taken at enough list sizes to make a curve.
pub(super) fn accuracy(ranked: &[&Contender], headline: Metric) -> Section {
    let groups = metrics_by_measure(ranked).into_iter().filter(|group| !is_curve(group));
    let metrics = groups.flatten().filter(|metric| metric.measure.is_accuracy() && *metric != headline);
    let guide = if headline.measure == Measure::Hit {
        "Higher is better. “Without first reads” is the hit rate on articles that somebody had already read. \
         “Among candidates” is how often blend considered the wanted article at all."
    } else {
        "Higher is better."
    };
    Section { heading: "Other measures of accuracy".into(), guide, tables: table_of(ranked, metrics) }
}

pub(super) fn is_curve(metrics: &[Metric]) -> bool {
    metrics.len() > 1 && metrics[0].measure != Measure::Ndcg
}

pub(super) fn character(ranked: &[&Contender]) -> Section {
    let metrics =
        metrics_by_measure(ranked).into_iter().flatten().filter(|metric| !metric.measure.is_accuracy());
    Section {
        heading: "What the lists are like".into(),
        guide: "Coverage is the share of the catalogue that was ever offered. Diversity is one minus the mean \
                cosine between two texts in a list. Age is that of a list's median article.",
        tables: table_of(ranked, metrics),
    }
}

fn table_of(ranked: &[&Contender], metrics: impl Iterator<Item = Metric>) -> Vec<Table> {
    let table = Table::of_scores(ranked, metrics.map(|metric| (metric.to_string(), metric, Slice::All)));
    Vec::from_iter((!table.columns.is_empty()).then_some(table))
}
