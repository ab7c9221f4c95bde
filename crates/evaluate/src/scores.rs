//! The names of the metrics, and one contender's values for them.

use std::collections::BTreeMap;
use std::fmt;

use newsvane_records::Timestamp;

use crate::statistics::{Cluster, Sample};

/// What is measured. Tables list the measures in this order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Measure {
    Auc,
    Hit,
    Precision,
    Recall,
    Mrr,
    Ndcg,
    T11su,
    MonthlyPrecision,
    MonthlyT11su,
    HitWithoutFirstReads,
    Gathered,
    Coverage,
    Diversity,
    AgeHours,
}

impl Measure {
    pub fn at(self, depth: usize) -> Metric {
        Metric { measure: self, depth: Some(depth) }
    }

    /// Its name in JSON, and its name for people.
    fn names(self) -> (&'static str, &'static str) {
        match self {
            Self::Auc => ("auc", "AUC"),
            Self::Hit => ("hit", "Hit rate"),
            Self::Precision => ("precision", "Precision"),
            Self::Recall => ("recall", "Recall"),
            Self::Mrr => ("mrr", "MRR"),
            Self::Ndcg => ("ndcg", "nDCG"),
            Self::T11su => ("t11su", "T11SU"),
            Self::MonthlyPrecision => ("monthly_precision", "Monthly precision"),
            Self::MonthlyT11su => ("monthly_t11su", "Monthly T11SU"),
            Self::HitWithoutFirstReads => ("hit_without_first_reads", "Without first reads"),
            Self::Gathered => ("gathered", "Among candidates"),
            Self::Coverage => ("coverage", "Coverage"),
            Self::Diversity => ("diversity", "Diversity"),
            Self::AgeHours => ("age_hours", "Age in hours"),
        }
    }

    pub fn title(self) -> &'static str {
        self.names().1
    }

    /// Whether it says how good a list is, as opposed to what the list is like.
    pub fn is_accuracy(self) -> bool {
        self < Self::Coverage
    }
}

/// A measure, taken over a list of some length or over all of it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Metric {
    pub measure: Measure,
    pub depth: Option<usize>,
}

impl From<Measure> for Metric {
    fn from(measure: Measure) -> Self {
        Self { measure, depth: None }
    }
}

impl Metric {
    /// Its name in JSON, such as `hit_at_10`.
    pub fn key(self) -> String {
        let name = self.measure.names().0;
        self.depth.map_or_else(|| name.to_owned(), |depth| format!("{name}_at_{depth}"))
    }
}

impl fmt::Display for Metric {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.measure.title())?;
        self.depth.map_or(Ok(()), |depth| write!(f, " at {depth}"))
    }
}

/// The cases that a value is taken over.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Slice {
    All,
    /// Those whose reader had read between so many articles, inclusive.
    History {
        least: usize,
        most: Option<usize>,
    },
    /// Those of one calendar month, in UTC.
    Month {
        year: i16,
        month: i8,
    },
}

impl Slice {
    pub fn of_history(reads: usize) -> Self {
        const STARTS: [usize; 5] = [0, 1, 5, 20, 100];
        let next = STARTS.partition_point(|&start| start <= reads);
        Self::History { least: STARTS[next - 1], most: STARTS.get(next).map(|start| start - 1) }
    }

    pub fn of_month(time: Timestamp) -> Self {
        let date = jiff::tz::Offset::UTC.to_datetime(time.into());
        Self::Month { year: date.year(), month: date.month() }
    }

    /// What follows a metric's name in JSON.
    pub fn suffix(self) -> String {
        match self {
            Self::All => String::new(),
            Self::History { least, .. } => format!("_history_from_{least}"),
            Self::Month { year, month } => format!("_in_{year}_{month:02}"),
        }
    }
}

impl fmt::Display for Slice {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::All => f.write_str("all"),
            Self::History { most: Some(0), .. } => f.write_str("none"),
            Self::History { least, most: Some(most) } => write!(f, "{least}–{most}"),
            Self::History { least, most: None } => write!(f, "{least}+"),
            Self::Month { year, month } => write!(f, "{year}-{month:02}"),
        }
    }
}

/// Everything that was measured of one contender.
#[derive(Clone, Default)]
pub(crate) struct Scores(BTreeMap<(Metric, Slice), Sample>);

impl Scores {
    pub fn add(&mut self, metric: impl Into<Metric>, slice: Slice, cluster: Cluster, value: Option<f64>) {
        if let Some(value) = value {
            self.0.entry((metric.into(), slice)).or_default().add(cluster, value);
        }
    }

    pub fn merge(&mut self, other: Self) {
        for (key, sample) in other.0 {
            self.0.entry(key).or_default().merge(sample);
        }
    }

    pub fn get(&self, metric: Metric, slice: Slice) -> Option<&Sample> {
        self.0.get(&(metric, slice))
    }

    pub fn iter(&self) -> impl Iterator<Item = (Metric, Slice, &Sample)> {
        self.0.iter().map(|(&(metric, slice), sample)| (metric, slice, sample))
    }
}
