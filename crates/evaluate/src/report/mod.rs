//! An outcome laid out for people: the same sections go to a terminal and to one HTML file.

mod breakdowns;
mod claims;
mod html;
mod overview;
mod plot;
mod study;
mod table;

use self::table::Drawing;
pub use self::table::{Cell, Table};
use crate::Outcome;
use crate::outcome::Contender;
use crate::scores::{Metric, Slice};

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
