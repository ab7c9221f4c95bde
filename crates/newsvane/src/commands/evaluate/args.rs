use std::num::NonZeroUsize;
use std::path::PathBuf;

use anyhow::Context;
use newsvane_engine::Method;
use newsvane_evaluate::{Frozen, Paper, Plan, Protocol, Sweep, Variation};
use newsvane_records::Id;

use crate::files::Files;
use crate::names::one_of;

const PROTOCOLS: [&str; 6] = ["next-read", "shown-list", "own-feeds", "stream", "tracking", "last-five"];
const CASES: &str = "Choosing cases";
const OUTPUT: &str = "Output";

#[derive(clap::Args)]
pub struct Args {
    /// The question to ask of the methods [default: the one that suits the log]
    #[arg(long, value_parser = one_of::<Protocol>(PROTOCOLS))]
    protocol: Option<Protocol>,
    /// A method to score; repeat it, or separate names with commas [default: all that suit the protocol]
    #[arg(long = "method", value_name = "METHOD", value_delimiter = ',')]
    #[arg(value_parser = one_of::<Method>(Method::ALL.map(Method::name)))]
    methods: Vec<Method>,
    /// Runs a paper's whole experiment
    #[arg(long, value_parser = one_of::<Paper>(["tracking", "drift"]), conflicts_with_all = ["protocol", "sweeps"])]
    paper: Option<Paper>,
    /// Changes a setting, such as mtt.half_life_days=30
    #[arg(long = "set", value_name = "NAME=VALUE")]
    changes: Vec<String>,
    /// Tries each value of a setting, on all cores; several sweeps make a grid
    #[arg(long = "sweep", value_name = "NAME=A,B,C")]
    sweeps: Vec<Sweep>,
    /// The length of a list [default: the protocol's own]
    #[arg(long, value_name = "N")]
    count: Option<NonZeroUsize>,
    /// Stops all learning at the split; --frozen=models still lets counts and histories grow
    #[arg(long, value_name = "everything|models", num_args = 0..=1, require_equals = true, default_missing_value = "everything")]
    frozen: Option<Frozen>,
    /// Scores someone else's answers to the cases too, under the file's name
    #[arg(long, value_name = "FILE")]
    pub predictions: Vec<PathBuf>,

    /// When scoring starts, such as 2014-03-21 [default: the official split, or else the last quarter of the cases]
    #[arg(long, value_name = "TIME", help_heading = CASES)]
    from: Option<String>,
    /// Scores one case in N; every event is still learnt from
    #[arg(long, value_name = "N", help_heading = CASES)]
    every: Option<NonZeroUsize>,
    /// Readers with more reads than this are taken for crawlers and not scored [default: 500]
    #[arg(long, value_name = "N", help_heading = CASES)]
    most_reads: Option<usize>,
    /// The judged topics for one simulated reader to follow
    #[arg(long, value_name = "TOPIC,...", value_delimiter = ',', help_heading = CASES)]
    follow: Vec<Id>,
    /// The seed from which simulated readers draw their topics [default: 1]
    #[arg(long, value_name = "N", help_heading = CASES)]
    seed: Option<u64>,
    /// The reader of last-five's case study [default: one with a history of median length]
    #[arg(long, value_name = "ID", help_heading = CASES)]
    reader: Option<Id>,

    /// Prints {method: {metric: value}} instead of tables
    #[arg(long, help_heading = OUTPUT)]
    pub json: bool,
    /// Also writes the tables and plots as one self-contained page
    #[arg(long, value_name = "FILE.html", help_heading = OUTPUT)]
    pub report: Option<PathBuf>,
    /// Writes the cases as JSON lines, for another system to answer, and scores nothing
    #[arg(long, value_name = "FILE", help_heading = OUTPUT)]
    #[arg(conflicts_with_all = ["json", "report", "predictions", "write_predictions"])]
    pub write_cases: Option<PathBuf>,
    /// Also writes the first method's lists, in the format of --predictions
    #[arg(long, value_name = "FILE", help_heading = OUTPUT)]
    pub write_predictions: Option<PathBuf>,

    #[command(flatten)]
    pub files: Files,
}

impl Args {
    pub fn plan(&self, mut settings: newsvane_engine::Settings) -> anyhow::Result<Plan> {
        settings.check()?;
        for change in &self.changes {
            let (name, value) =
                change.split_once('=').with_context(|| format!("--set {change} is not NAME=VALUE"))?;
            settings.set(name.trim(), value.trim())?;
        }
        let from =
            self.from.as_deref().map(|text| self.files.options().time(text)).transpose().context("--from")?;
        Ok(Plan {
            protocol: self.protocol.or(self.paper.map(Paper::protocol)),
            methods: self.methods.clone(),
            settings,
            variations: self.paper.map_or_else(|| Variation::grid(&self.sweeps), Paper::variations),
            from,
            every: self.every,
            count: self.count,
            most_reads: self.most_reads,
            frozen: self.frozen,
            follow: self.follow.clone(),
            seed: self.seed,
            case_study: self.reader.clone(),
        })
    }
}
