//! One reader's case in full, as the drift paper shows it.

use newsvane_engine::{Method, Request, WindowView};
use newsvane_records::{Id, Timestamp};

use super::feeder::Feeder;
use super::{Case, Cases};
use crate::driver::Driver;
use crate::log::ArticleNumber;
use crate::{Error, Log};

/// A window is described by this many topics, each with this many words.
const MAIN_TOPICS: usize = 2;
const TOPIC_WORDS: usize = 5;

/// What one reader had read, went on to read, and was offered.
#[derive(Clone)]
pub(crate) struct CaseStudy {
    pub reader: Id,
    pub method: Method,
    pub history: Vec<(Timestamp, ArticleNumber)>,
    pub held_out: Vec<ArticleNumber>,
    pub list: Vec<ArticleNumber>,
    /// The start of each window, with its main topics: their share and their words.
    pub windows: Vec<(Timestamp, Vec<(f32, String)>)>,
}

impl CaseStudy {
    pub(super) fn new(cases: &Cases, case: &Case, feeder: &Feeder, method: Method) -> Self {
        let reader = cases.log.reader_id(case.reader.expect("a held-out read has a reader"));
        let own = cases.rows.iter().filter(|row| row.reader == case.reader);
        Self {
            method,
            history: own.map(|row| (row.time, row.article)).collect(),
            held_out: case.wanted.clone(),
            list: cases.ask(feeder, method, case).0,
            windows: windows(&feeder.driver, &cases.request(method, case)),
            reader,
        }
    }
}

fn windows(driver: &Driver, request: &Request) -> Vec<(Timestamp, Vec<(f32, String)>)> {
    let Ok(topics) = driver.answers().topics(request);
    let Ok(reader) = driver.answers().interests(request);
    let describe = |WindowView { start, mix }| {
        let mut main = Vec::from_iter(&topics);
        main.sort_by(|a, b| mix[b.number].total_cmp(&mix[a.number]));
        let named = main.iter().take(MAIN_TOPICS).map(|topic| match &topic.words[..] {
            [] => (mix[topic.number], format!("topic {}", topic.number)),
            words => (mix[topic.number], words[..words.len().min(TOPIC_WORDS)].join(" ")),
        });
        (start, named.collect())
    };
    reader.into_iter().flat_map(|reader| reader.windows).map(describe).collect()
}

/// The case of the named reader, or else of one whose history is of the median length.
pub(super) fn choose(log: &Log, cases: &[Case], reader: Option<&Id>) -> Result<usize, Error> {
    let Some(reader) = reader else {
        let mut numbers: Vec<_> = (0..cases.len()).collect();
        numbers.sort_by_key(|&number| cases[number].history);
        return Ok(numbers[cases.len() / 2]);
    };
    let theirs = cases.iter().position(|case| case.reader.is_some_and(|name| log.reader_id(name) == *reader));
    theirs.ok_or_else(|| Error::unrecognised(reader.as_str(), "one of the readers that last-five scores"))
}
