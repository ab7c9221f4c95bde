//! The protocols whose questions the log fixes beforehand.

mod exchange;
mod feeder;
mod judge;
mod last_five;
mod next_read;
mod replay;
mod shown_list;
mod study;

use std::borrow::Cow;

use newsvane_records::Timestamp;

pub(crate) use self::exchange::write_answers;
pub(crate) use self::study::CaseStudy;
use crate::log::{ArticleNumber, Name, Row};
use crate::outcome::Setup;
use crate::{Error, Frozen, Log, Plan, Protocol};

/// With no split given, this share of the cases is only learnt from.
const LEARNING_SHARE: f64 = 0.75;

/// With no split given, cases are thinned to about this many, which gives a margin of about 0.01.
const ENOUGH_CASES: usize = 20_000;

/// One question, with its right answer.
pub(crate) struct Case {
    reader: Option<Name>,
    time: Timestamp,
    /// How many rows the engine has been told of when it is asked.
    past: usize,
    /// How many reads the reader had made.
    history: usize,
    /// The list to reorder, if any, and its name.
    shown: Vec<ArticleNumber>,
    list: Option<Name>,
    wanted: Vec<ArticleNumber>,
    /// Whether nobody had read the wanted article before.
    is_first_read: bool,
}

impl Case {
    fn new(row: &Row, past: usize, history: usize, wanted: Vec<ArticleNumber>) -> Self {
        let Row { reader, time, .. } = *row;
        Self { reader, time, past, history, shown: Vec::new(), list: None, wanted, is_first_read: false }
    }
}

/// What each case asks.
enum Question {
    NextRead {
        count: usize,
    },
    ShownList,
    /// One list is asked for, and scored down to each of these depths.
    LastFive {
        depths: Vec<usize>,
    },
}

/// A list for each case, best first.
pub(crate) type Answers = Vec<Vec<ArticleNumber>>;

/// All the cases of one protocol on one log.
pub(crate) struct Cases<'a> {
    log: &'a Log,
    question: Question,
    cases: Vec<Case>,
    /// The events that the engine is told of, in order.
    rows: Cow<'a, [Row]>,
    /// What stops, and after how many rows.
    frozen: Option<(Frozen, usize)>,
    /// The case to show in full.
    studied: Option<usize>,
}

impl<'a> Cases<'a> {
    pub fn next_read(log: &'a Log, plan: &Plan) -> Result<(Self, Setup), Error> {
        let question = Question::NextRead { count: plan.counts_or(&[10])[0] };
        Self::split(log, plan, Protocol::NextRead, question, next_read::cases(log, plan.most_reads())?)
    }

    pub fn shown_list(log: &'a Log, plan: &Plan, protocol: Protocol) -> Result<(Self, Setup), Error> {
        if protocol == Protocol::OwnFeeds && log.rows.is_empty() {
            return Err(protocol.cannot_apply("no reader has from 10 to 300 reads"));
        }
        Self::split(log, plan, protocol, Question::ShownList, shown_list::cases(log)?)
    }

    pub fn last_five(log: &'a Log, plan: &Plan) -> Result<(Self, Setup), Error> {
        let (cases, training) = last_five::cases(log, plan.most_reads())?;
        let cases: Vec<_> = cases.into_iter().step_by(plan.step()).collect();
        let studied = Some(study::choose(log, &cases, plan.case_study.as_ref())?);
        let question = Question::LastFive { depths: plan.counts_or(&[10, 20, 30]) };
        let mut setup = Setup::new(Protocol::LastFive, question.headline());
        setup.scored = cases.len();
        setup.state("Readers scored", cases.len());
        setup.state("Reads learnt from", training.len());
        setup.notes.push(
            "This split lets a model learn from other readers' futures. It reproduces a paper; choose \
             methods and settings with next-read."
                .into(),
        );
        Ok((Self { log, question, cases, rows: training.into(), frozen: None, studied }, setup))
    }

    /// Keeps the cases from the split on. There must be some to start with.
    fn split(
        log: &'a Log,
        plan: &Plan,
        protocol: Protocol,
        question: Question,
        mut cases: Vec<Case>,
    ) -> Result<(Self, Setup), Error> {
        let given = plan.from.or(log.official_split);
        let from = given.unwrap_or(cases[(cases.len() as f64 * LEARNING_SHARE) as usize].time);
        let last = cases[cases.len() - 1].time;
        if from > last {
            return Err(
                protocol.cannot_apply(format!("its last case is at {last}, before the split at {from}"))
            );
        }
        cases.retain(|case| case.time >= from);
        let step = match (plan.every, given) {
            (None, None) => cases.len().div_ceil(ENOUGH_CASES),
            _ => plan.step(),
        };
        let cases: Vec<_> = cases.into_iter().step_by(step).collect();

        let mut setup = Setup::new(protocol, question.headline());
        setup.scored = cases.len();
        let origin = match (plan.from, log.official_split) {
            (Some(_), _) => "",
            (None, Some(_)) => " (the official split)",
            (None, None) => " (the last quarter of the cases)",
        };
        setup.state("Scored from", format!("{from}{origin}"));
        let thinning = if step > 1 { format!(" (one in {step})") } else { String::new() };
        setup.state("Cases", format!("{}{thinning}", cases.len()));
        match plan.frozen {
            None => {}
            Some(Frozen::Models) => setup.state("Frozen", "no model is fitted after the split"),
            Some(Frozen::Everything) => setup.state("Frozen", "no event after the split is learnt from"),
        }
        let frozen = plan.frozen.map(|frozen| (frozen, log.rows.partition_point(|row| row.time < from)));
        Ok((Self { log, question, cases, rows: Cow::Borrowed(&log.rows), frozen, studied: None }, setup))
    }

    pub fn len(&self) -> usize {
        self.cases.len()
    }
}
