//! The report as one HTML file, with no scripts and nothing to fetch.

use std::fmt;

use askama::Template;

use super::plot::Plot;
use super::{Cell, Drawing, Report, Table};

#[derive(Template)]
#[template(path = "report.html")]
struct Page<'a> {
    report: &'a Report,
}

impl Report {
    /// The whole page.
    pub fn html(&self) -> impl fmt::Display {
        Page { report: self }
    }

    /// The number of a line's colour. A method keeps the colour of its rank from plot to plot.
    fn colour(&self, name: &str, plot: &Plot) -> usize {
        let rank = |name: &str| {
            self.sections[0].tables[0].rows.iter().take(10).position(|(ranked, _)| ranked == name)
        };
        let all_ranked = plot.lines.iter().all(|line| rank(line.name).is_some());
        rank(name)
            .filter(|_| all_ranked)
            .or_else(|| plot.lines.iter().position(|line| line.name == name))
            .unwrap_or(0)
    }
}

/// A score and the ends of its interval, as percentages of the longest bar.
struct Bar {
    length: f64,
    low: f64,
    high: f64,
}

impl Table {
    fn plot(&self) -> Option<(Plot<'_>, &str)> {
        match &self.drawing {
            Drawing::Lines { axis, has_full_scale } => Some((Plot::of(self, *has_full_scale), axis)),
            Drawing::None | Drawing::Bars => None,
        }
    }

    fn has_bars(&self) -> bool {
        matches!(self.drawing, Drawing::Bars)
    }

    fn bar(&self, cells: &[Cell]) -> Option<Bar> {
        let scores = self.rows.iter().filter_map(|(_, cells)| cells[0].score());
        let longest =
            scores.map(|score| score.value + score.margin.unwrap_or(0.0)).fold(f64::MIN_POSITIVE, f64::max);
        let score = cells[0].score()?;
        let margin = score.margin.unwrap_or(0.0);
        let [length, low, high] =
            [0.0, -margin, margin].map(|offset| (100.0 * (score.value + offset) / longest).max(0.0));
        Some(Bar { length, low, high })
    }
}
