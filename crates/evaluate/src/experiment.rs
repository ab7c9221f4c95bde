//! A plan that has been checked against a log.

use std::io::{self, BufRead, Write};

use indexmap::IndexSet;
use newsvane_engine::{Method, Settings};
use rayon::prelude::*;

use crate::cases::{Answers, Cases};
use crate::filtering::Filtering;
use crate::outcome::{Contender, Results, Setup};
use crate::{Error, Log, Outcome, Plan, Protocol, Variation};

enum Task<'a> {
    Cases(Cases<'a>),
    Filtering(Filtering<'a>),
}

/// An evaluation that is ready to run.
pub struct Experiment<'a> {
    log: &'a Log,
    task: Task<'a>,
    setup: Setup,
    methods: Vec<Method>,
    /// The distinct settings to run. Curves through one point share its run.
    runs: Vec<Settings>,
    /// Each variation, with its place among the runs.
    variations: Vec<(Variation, usize)>,
    predictions: Vec<(String, Answers)>,
    keep_answers: bool,
}

impl<'a> Experiment<'a> {
    /// Settles whatever `plan` leaves open, or says why it cannot be carried out on `log`.
    pub fn new(log: &'a Log, plan: &Plan) -> Result<Self, Error> {
        let protocol = plan.protocol.unwrap_or_else(|| Protocol::suited_to(log));
        plan.check_options(protocol)?;
        let cases = |(cases, setup)| (Task::Cases(cases), setup);
        let filtering = |(filtering, setup)| (Task::Filtering(filtering), setup);
        let (task, mut setup) = match protocol {
            Protocol::NextRead => cases(Cases::next_read(log, plan)?),
            Protocol::ShownList | Protocol::OwnFeeds => cases(Cases::shown_list(log, plan, protocol)?),
            Protocol::LastFive => cases(Cases::last_five(log, plan)?),
            Protocol::Stream => filtering(Filtering::stream(log, plan)?),
            Protocol::Tracking => filtering(Filtering::tracking(log, plan)?),
        };
        let methods = methods(log, plan, &mut setup);

        let changes = Variation::leading_to(&plan.settings);
        if !changes.is_empty() {
            setup.state("Changed settings", changes.to_string().trim_start());
        }

        let mut runs = Vec::new();
        let mut variations = Vec::new();
        let unvaried = [Variation::default()];
        for variation in if plan.variations.is_empty() { &unvaried } else { &plan.variations[..] } {
            let settings = variation.applied_to(&plan.settings)?;
            let run = runs.iter().position(|run| *run == settings).unwrap_or_else(|| {
                runs.push(settings);
                runs.len() - 1
            });
            variations.push((variation.clone(), run));
        }
        Ok(Self { log, task, setup, methods, runs, variations, predictions: Vec::new(), keep_answers: false })
    }

    /// A function that writes the cases as JSON lines, without their answers.
    pub fn cases(&self) -> Result<impl FnOnce(&mut dyn Write) -> io::Result<()>, Error> {
        let cases = self.fixed_cases("--write-cases")?;
        Ok(move |out: &mut dyn Write| cases.write(out))
    }

    /// Enters someone else's answers to the cases into the comparison.
    pub fn add_predictions(&mut self, name: &str, input: impl BufRead) -> Result<(), Error> {
        let is_taken = self.methods.iter().any(|method| method.to_string() == name)
            || self.predictions.iter().any(|(other, _)| other == name);
        if is_taken {
            return Err(Error::SameName(name.into()));
        }
        let answers = self.fixed_cases("--predictions")?.read_predictions(input)?;
        self.predictions.push((name.into(), answers));
        Ok(())
    }

    /// Keeps every list, for [`Outcome::write_answers`].
    pub fn keep_answers(&mut self) -> Result<(), Error> {
        self.fixed_cases("--write-predictions")?;
        self.keep_answers = true;
        Ok(())
    }

    fn fixed_cases(&self, option: &'static str) -> Result<&Cases<'a>, Error> {
        match &self.task {
            Task::Cases(cases) => Ok(cases),
            Task::Filtering(_) => Err(Error::Meaningless { option, protocol: self.setup.protocol }),
        }
    }

    /// How many times [`run`](Self::run) will report progress.
    pub fn steps(&self) -> usize {
        self.runs.len()
            * match &self.task {
                Task::Cases(cases) => cases.len(),
                Task::Filtering(filtering) => filtering.steps() * self.methods.len(),
            }
    }

    /// Runs everything, on all cores.
    pub fn run(self, progress: impl Fn() + Sync) -> Outcome<'a> {
        let runs = self.runs.par_iter().with_max_len(1).enumerate();
        let mut results: Vec<_> =
            runs.map(|(run, settings)| self.run_one(settings, run == 0, &progress)).collect();

        let predicted = results[0].contenders.split_off(self.methods.len());
        let mut contenders = Vec::new();
        for (variation, run) in &self.variations {
            for (method, result) in self.methods.iter().zip(&results[*run].contenders) {
                contenders.push(Contender::new(method.to_string(), variation.clone(), result.clone()));
            }
        }
        for ((name, _), result) in self.predictions.into_iter().zip(predicted) {
            contenders.push(Contender::new(name, Variation::default(), result));
        }
        Outcome { log: self.log, setup: self.setup, contenders, study: results[0].study.take() }
    }

    fn run_one(&self, settings: &Settings, is_first: bool, progress: &(dyn Fn() + Sync)) -> Results {
        match &self.task {
            Task::Cases(cases) => {
                let predictions = self.predictions.iter().filter(|_| is_first).map(|(_, answers)| answers);
                let keep_answers = self.keep_answers && is_first;
                cases.replay(settings, &self.methods, &Vec::from_iter(predictions), keep_answers, progress)
            }
            Task::Filtering(filtering) => {
                let scores = self.methods.par_iter().map(|&method| filtering.run(settings, method, progress));
                Results { contenders: scores.map(|scores| (scores, Answers::new())).collect(), study: None }
            }
        }
    }
}

/// The methods that were asked for, or else those that suit the protocol and the log.
fn methods(log: &Log, plan: &Plan, setup: &mut Setup) -> Vec<Method> {
    let lacks_text = |method: &Method| {
        matches!(method, Method::Mtt | Method::MttStatic | Method::Rocchio) && !log.has_text()
    };
    let mut methods = if plan.methods.is_empty() {
        setup.protocol.usual_methods()
    } else {
        plan.methods.iter().copied().collect::<IndexSet<_>>().into_iter().collect()
    };
    if methods.iter().any(lacks_text) {
        setup
            .notes
            .push("The articles have no text, so mtt, mtt-static and rocchio have nothing to go on.".into());
        if plan.methods.is_empty() && !methods.iter().all(lacks_text) {
            methods.retain(|method| !lacks_text(method));
        }
    }
    methods
}
