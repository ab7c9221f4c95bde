//! An outcome laid out for people: the same sections go to a terminal and to one HTML file.

mod breakdowns;
mod claims;
mod html;
mod overview;
mod plot;
mod study;

use crate::outcome::Contender;
use crate::scores::{Measure, Metric, Slice};
use crate::{Estimate, Outcome};

/// The tables and plots of one evaluation.
pub struct Report {
    /// The protocol and the log.
    pub title: String,
    /// The main finding, in a sentence.
    pub finding: String,
    /// What the protocol asks of a method.
    pub description: &'static str,
    /// What was measured, as names and values.
    pub facts: Vec<(&'static str, String)>,
    /// Cautions about the results.
    pub notes: Vec<String>,
    /// The results.
    pub sections: Vec<Section>,
}

/// The results that answer one question.
pub struct Section {
    /// Its subject.
    pub heading: String,
    /// How to read it.
    pub guide: &'static str,
    /// Its tables, each of which may also be drawn.
    pub tables: Vec<Table>,
}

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
    drawing: Drawing,
}

/// How a table is drawn in HTML.
enum Drawing {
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
    fn of(contender: &Contender, metric: Metric, slice: Slice) -> Self {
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

    fn score(&self) -> Option<Estimate> {
        match self {
            Self::Score(score, _) => Some(*score),
            _ => None,
        }
    }
}

impl Table {
    fn new(
        corner: &str,
        columns: impl IntoIterator<Item = impl ToString>,
        rows: Vec<(String, Vec<Cell>)>,
    ) -> Self {
        let columns = columns.into_iter().map(|column| column.to_string()).collect();
        Self { caption: None, corner: corner.into(), columns, rows, drawing: Drawing::None }
    }

    /// A row for each contender, and a column for each metric and slice.
    fn of_scores(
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

    fn captioned(self, caption: impl ToString) -> Self {
        Self { caption: Some(caption.to_string()), ..self }
    }

    fn drawn_over(self, axis: &str) -> Self {
        Self { drawing: Drawing::Lines { axis: axis.into(), has_full_scale: false }, ..self }
    }

    /// Whether a column holds words rather than numbers.
    pub fn is_text(&self, column: usize) -> bool {
        self.rows.iter().any(|(_, cells)| matches!(cells[column], Cell::Text(_)))
    }
}

impl Outcome<'_> {
    /// Lays the results out. `log_name` goes in the title.
    pub fn report(&self, log_name: &str) -> Report {
        // Curves around an unvaried run are kept to their own section; a plain sweep has no such run.
        let has_unvaried_run = self.contenders[0].variation.is_empty();
        let main =
            self.ranked(self.contenders.iter().filter(|one| !has_unvaried_run || one.variation.is_empty()));
        let headline = self.setup.headline;
        let mut sections = vec![
            overview::ranking(&main, headline),
            claims::section(self),
            overview::accuracy(&main, headline),
            breakdowns::by_list_size(&main),
            breakdowns::by_month(&main),
            breakdowns::by_history(&main, headline),
            overview::character(&main),
            breakdowns::by_setting(self),
        ];
        sections.extend(self.study.as_ref().map(|study| study::section(self.log, study)));
        sections.retain(|section| !section.tables.is_empty());

        let (articles, events, readers) =
            (self.log.articles.len(), self.log.rows.len(), self.log.reader_count());
        let size = ("Log", format!("{articles} articles, {events} events, {readers} readers"));
        Report {
            title: format!("{} on {log_name}", self.setup.protocol),
            finding: overview::finding(&main, headline),
            description: self.setup.protocol.description(),
            facts: std::iter::once(size).chain(self.setup.facts.iter().cloned()).collect(),
            notes: self.setup.notes.clone(),
            sections,
        }
    }
}

/// Every metric and slice that any of `contenders` has a score for, in order.
fn measured(contenders: &[&Contender]) -> std::collections::BTreeSet<(Metric, Slice)> {
    contenders
        .iter()
        .flat_map(|contender| contender.scores.iter())
        .map(|(metric, slice, _)| (metric, slice))
        .collect()
}

/// The metrics that were taken over all cases, grouped by measure.
fn metrics_by_measure(contenders: &[&Contender]) -> Vec<Vec<Metric>> {
    let overall = measured(contenders).into_iter().filter(|(_, slice)| *slice == Slice::All);
    let metrics: Vec<_> = overall.map(|(metric, _)| metric).collect();
    metrics.chunk_by(|a, b| a.measure == b.measure).map(<[_]>::to_vec).collect()
}
