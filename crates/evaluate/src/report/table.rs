//! Tables of scores, and how they are to be drawn.

use crate::Estimate;
use crate::outcome::Contender;
use crate::scores::{Measure, Metric, Slice};

/// Named rows of cells.
pub struct Table {
    /// What it shows, where the section's heading is not enough.
    pub caption: Option<String>,
    /// The heading of the rows' names.
    pub corner: String,
    /// The headings of the cells.
    pub columns: Vec<String>,
    /// Each row's name and cells.
    pub rows: Vec<(String, Vec<Cell>)>,
    pub(super) drawing: Drawing,
}

/// How a table is drawn in HTML.
pub(super) enum Drawing {
    None,
    /// The first column as bars.
    Bars,
    /// Each row as a line, over an axis of this name. Plots that are to be compared all run from 0 to 1.
    Lines {
        axis: String,
        has_full_scale: bool,
    },
}

/// One place in a table.
#[derive(Clone)]
pub enum Cell {
    /// Nothing was measured.
    Empty,
    /// Words.
    Text(String),
    /// A score, to so many decimal places.
    Score(Estimate, usize),
    /// A difference between scores.
    Difference(Estimate),
}

impl Cell {
    pub(super) fn of(contender: &Contender, metric: Metric, slice: Slice) -> Self {
        let decimals = if metric.measure == Measure::AgeHours { 1 } else { 3 };
        contender.estimate(metric, slice).map_or(Self::Empty, |score| Self::Score(score, decimals))
    }

    /// The cell without its margin.
    pub fn value(&self) -> String {
        match self {
            Self::Empty => "–".into(),
            Self::Text(text) => text.clone(),
            Self::Score(score, decimals) => format!("{:.decimals$}", score.value),
            Self::Difference(difference) => format!("{:+.3}", difference.value),
        }
    }

    /// Half the width of its 95% interval, after a `±`.
    pub fn margin(&self) -> Option<String> {
        match self {
            Self::Empty | Self::Text(_) => None,
            Self::Score(score, decimals) => score.margin.map(|margin| format!("±{margin:.decimals$}")),
            Self::Difference(difference) => difference.margin.map(|margin| format!("±{margin:.3}")),
        }
    }

    pub(super) fn score(&self) -> Option<Estimate> {
        match self {
            Self::Score(score, _) => Some(*score),
            _ => None,
        }
    }
}

impl Table {
    pub(super) fn new(
        corner: &str,
        columns: impl IntoIterator<Item = impl ToString>,
        rows: Vec<(String, Vec<Cell>)>,
    ) -> Self {
        let columns = columns.into_iter().map(|column| column.to_string()).collect();
        Self { caption: None, corner: corner.into(), columns, rows, drawing: Drawing::None }
    }

    /// A row for each contender, and a column for each metric and slice.
    pub(super) fn of_scores(
        contenders: &[&Contender],
        columns: impl IntoIterator<Item = (String, Metric, Slice)>,
    ) -> Self {
        let columns = Vec::from_iter(columns);
        let cells = |contender| {
            columns.iter().map(|&(_, metric, slice)| Cell::of(contender, metric, slice)).collect()
        };
        let rows = contenders.iter().map(|&contender| (contender.label(), cells(contender))).collect();
        Self::new("Method", columns.iter().map(|(heading, ..)| heading), rows)
    }

    pub(super) fn captioned(self, caption: impl ToString) -> Self {
        Self { caption: Some(caption.to_string()), ..self }
    }

    pub(super) fn drawn_over(self, axis: &str) -> Self {
        Self { drawing: Drawing::Lines { axis: axis.into(), has_full_scale: false }, ..self }
    }

    /// Whether a column holds words rather than numbers.
    pub fn is_text(&self, column: usize) -> bool {
        self.rows.iter().any(|(_, cells)| matches!(cells[column], Cell::Text(_)))
    }
}
