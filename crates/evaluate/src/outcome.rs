//! What an evaluation found.

use std::io::{self, Write};

use indexmap::IndexMap;
use serde_json::Value;

use crate::cases::{self, Answers, CaseStudy};
use crate::scores::{Metric, Scores, Slice};
use crate::statistics::Sample;
use crate::{Estimate, Log, Protocol, Variation};

/// How an evaluation was made, for whoever reads its results.
pub(crate) struct Setup {
    pub protocol: Protocol,
    /// The metric by which contenders are ranked.
    pub headline: Metric,
    /// The number of cases, or of readers where each reader is one.
    pub scored: usize,
    pub facts: Vec<(&'static str, String)>,
    /// Cautions about the results.
    pub notes: Vec<String>,
}

impl Setup {
    pub fn new(protocol: Protocol, headline: Metric) -> Self {
        Self { protocol, headline, scored: 0, facts: Vec::new(), notes: Vec::new() }
    }

    pub fn state(&mut self, name: &'static str, value: impl ToString) {
        self.facts.push((name, value.to_string()));
    }
}

/// What one run under one set of settings gave.
pub(crate) struct Results {
    pub contenders: Vec<(Scores, Answers)>,
    pub study: Option<CaseStudy>,
}

/// A method under some settings, or someone else's predictions.
pub(crate) struct Contender {
    pub name: String,
    pub variation: Variation,
    pub scores: Scores,
    answers: Answers,
}

impl Contender {
    pub fn new(name: String, variation: Variation, (scores, answers): (Scores, Answers)) -> Self {
        Self { name, variation, scores, answers }
    }

    pub fn label(&self) -> String {
        format!("{}{}", self.name, self.variation)
    }

    pub fn estimate(&self, metric: Metric, slice: Slice) -> Option<Estimate> {
        self.scores.get(metric, slice).map(Sample::estimate)
    }

    /// This contender's score minus the other's, reader by reader.
    pub fn lead_over(&self, other: &Self, metric: Metric) -> Option<Estimate> {
        Some(self.scores.get(metric, Slice::All)?.minus(other.scores.get(metric, Slice::All)?))
    }
}

/// The results of an [`Experiment`](crate::Experiment).
pub struct Outcome<'a> {
    pub(crate) log: &'a Log,
    pub(crate) setup: Setup,
    pub(crate) contenders: Vec<Contender>,
    pub(crate) study: Option<CaseStudy>,
}

impl Outcome<'_> {
    /// Every figure, as `{contender: {metric: number}}`. An interval's ends are `NAME_low` and `NAME_high`,
    /// `lead` is the main metric's difference from the best other contender, and `n` counts the cases.
    pub fn figures(&self) -> IndexMap<String, IndexMap<String, Value>> {
        let ranked = self.ranked(&self.contenders);
        self.contenders
            .iter()
            .map(|contender| (contender.label(), self.figures_of(contender, &ranked)))
            .collect()
    }

    fn figures_of(&self, contender: &Contender, ranked: &[&Contender]) -> IndexMap<String, Value> {
        let headline = self.setup.headline;
        let mut figures = IndexMap::new();
        let mut put = |name: String, Estimate { value, margin }| {
            let ends =
                margin.into_iter().flat_map(|margin| [("_low", value - margin), ("_high", value + margin)]);
            for (suffix, number) in std::iter::once(("", value)).chain(ends) {
                figures.insert(format!("{name}{suffix}"), Value::from((number * 1e4).round() / 1e4));
            }
        };
        for (metric, slice, sample) in contender.scores.iter() {
            let margin = sample.estimate().margin.filter(|_| slice == Slice::All);
            put(metric.key() + &slice.suffix(), Estimate { value: sample.mean(), margin });
        }
        if let Some(lead) =
            best_other(ranked, contender).and_then(|rival| contender.lead_over(rival, headline))
        {
            put("lead".into(), lead);
        }
        figures.insert("n".into(), self.setup.scored.into());
        figures
    }

    /// Writes the first method's lists as predictions, if the experiment kept them.
    pub fn write_answers(&self, out: impl Write) -> io::Result<()> {
        cases::write_answers(self.log, &self.contenders[0].answers, out)
    }

    /// `contenders`, best first.
    pub(crate) fn ranked<'c>(
        &self,
        contenders: impl IntoIterator<Item = &'c Contender>,
    ) -> Vec<&'c Contender> {
        let score = |contender: &Contender| {
            contender.scores.get(self.setup.headline, Slice::All).map_or(0.0, Sample::mean)
        };
        let mut ranked = Vec::from_iter(contenders);
        ranked.sort_by(|a, b| score(b).total_cmp(&score(a)));
        ranked
    }
}

/// The first of `ranked` that is not `contender` itself.
pub(crate) fn best_other<'c>(ranked: &[&'c Contender], contender: &Contender) -> Option<&'c Contender> {
    ranked.iter().copied().find(|other| !std::ptr::eq(*other, contender))
}
