//! The papers' claims, each put to a paired comparison wherever both of its sides were run.

use super::{Cell, Section, Table};
use crate::scores::{Measure, Metric, Slice};
use crate::{Outcome, Protocol};

/// That one contender scores above another. Both are named by their labels.
struct Claim {
    statement: &'static str,
    better: &'static str,
    worse: &'static str,
}

const TRACKING: &[Claim] = &[
    Claim { statement: "Updating interests helps", better: "mtt", worse: "mtt-static" },
    Claim { statement: "Several interests beat one", better: "mtt", worse: "rocchio" },
];

const DRIFT: &[Claim] = &[
    Claim { statement: "Neighbours help", better: "lda-cf", worse: "lda" },
    Claim { statement: "Neighbours help without votes", better: "lda-cf lda.votes=false", worse: "lda" },
    Claim { statement: "Decay helps", better: "lda-cf", worse: "lda-cf lda.decay=0" },
    Claim { statement: "Decay helps without neighbours", better: "lda", worse: "lda lda.decay=0" },
];

pub(super) fn section(outcome: &Outcome) -> Section {
    let claims = match outcome.setup.protocol {
        Protocol::Stream | Protocol::Tracking => TRACKING,
        Protocol::LastFive => DRIFT,
        Protocol::NextRead | Protocol::ShownList | Protocol::OwnFeeds => &[],
    };
    let overall = outcome.contenders[0].scores.iter().filter(|(_, slice, _)| *slice == Slice::All);
    let precisions: Vec<_> =
        overall.map(|(metric, ..)| metric).filter(|metric| metric.measure == Measure::Precision).collect();
    let rows: Vec<_> = claims
        .iter()
        .flat_map(|claim| precisions.iter().filter_map(|&metric| claim.row(outcome, metric)))
        .collect();
    let columns = ["Verdict", "Metric", "Difference", "Relative", "Comparison"];
    Section {
        heading: "The paper’s claims".into(),
        guide: "A claim holds when the whole 95% interval of the paired difference is above zero.",
        tables: Vec::from_iter((!rows.is_empty()).then(|| Table::new("Claim", columns, rows))),
    }
}

impl Claim {
    fn row(&self, outcome: &Outcome, metric: Metric) -> Option<(String, Vec<Cell>)> {
        let labelled = |label| outcome.contenders.iter().find(|contender| contender.label() == label);
        let (better, worse) = (labelled(self.better)?, labelled(self.worse)?);
        let lead = better.lead_over(worse, metric)?;
        let base = worse.estimate(metric, Slice::All)?.value;
        let verdict = match (lead.is_clear_of_zero(), lead.value > 0.0) {
            (true, true) => "holds",
            (true, false) => "does not hold",
            (false, _) => "not clear",
        };
        let cells = vec![
            Cell::Text(verdict.into()),
            Cell::Text(metric.to_string()),
            Cell::Difference(lead),
            if base > 0.0 { Cell::Text(format!("{:+.0}%", 100.0 * lead.value / base)) } else { Cell::Empty },
            Cell::Text(format!("{} against {}", self.better, self.worse)),
        ];
        Some((self.statement.into(), cells))
    }
}
