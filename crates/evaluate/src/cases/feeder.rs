//! Hands the log to an engine, no further than the moment of the next question.

use foldhash::HashMap;
use newsvane_engine::{Learning, Method, Settings};
use newsvane_records::{Id, Kind, Timestamp};

use super::{Case, Cases, Question};
use crate::Frozen;
use crate::driver::Driver;
use crate::log::{ArticleNumber, Name, Row};

/// Events are passed on when this many have gathered, or when a question is due.
const EVENT_BATCH: usize = 200;

pub(super) struct Feeder<'a> {
    pub driver: Driver<'a>,
    cases: &'a Cases<'a>,
    /// The dated articles that are still to be published, latest first.
    unpublished: Vec<(Timestamp, ArticleNumber)>,
    /// How many rows have been passed on.
    told: usize,
    frozen: Option<Frozen>,
    /// What each reader has read that a frozen engine has not heard of.
    untold_reads: HashMap<Name, Vec<Id>>,
}

impl<'a> Feeder<'a> {
    pub fn new(cases: &'a Cases<'a>, settings: &Settings, methods: &[Method]) -> Self {
        let log = cases.log;
        let dated =
            log.articles.iter().zip(0..).filter_map(|(article, number)| Some((article.published?, number)));
        let mut unpublished: Vec<_> = dated.collect();
        unpublished.sort_by_key(|&(date, number)| std::cmp::Reverse((date, &log.article(number).id)));
        let with_hindsight = matches!(cases.question, Question::LastFive { .. });
        let settings = if with_hindsight { settings.clone().unbounded() } else { settings.clone() };
        let driver = Driver::new(log, &settings, methods);
        let mut feeder =
            Self { driver, cases, unpublished, told: 0, frozen: None, untold_reads: HashMap::default() };
        if with_hindsight {
            feeder.learn_everything_at_once(methods);
        }
        feeder
    }

    /// Brings the engine to the moment before `case`.
    pub fn advance_to(&mut self, case: &Case) {
        if let (Some((frozen, split)), None) = (self.cases.frozen, self.frozen) {
            self.reveal_rows(split);
            self.pass_on(split);
            self.driver.writer().set_learning(Learning::NONE);
            self.frozen = Some(frozen);
        }
        self.reveal_rows(case.past);
        self.reveal(case.time, case.shown.iter().copied());
        self.pass_on(case.past);
    }

    /// The articles that must be kept from `reader` although the engine does not know why.
    pub fn untold_reads(&self, reader: Option<Name>) -> Vec<Id> {
        reader.and_then(|reader| self.untold_reads.get(&reader)).cloned().unwrap_or_default()
    }

    /// One fit over the whole catalogue and all the training reads.
    fn learn_everything_at_once(&mut self, methods: &[Method]) {
        let Cases { log, rows, cases, .. } = self.cases;
        self.driver.told.ignores_expiry = true;
        // The dates come from the whole log, in which an article may be named only by a held-out read.
        log.rows.iter().for_each(|row| self.reveal(row.time, [row.article]));
        self.reveal(cases[0].time, 0..log.articles.len() as ArticleNumber);
        self.driver.writer().set_learning(Learning { topics: false, ..Learning::for_methods(methods) });
        self.driver.put_revealed();
        for batch in rows.chunks(EVENT_BATCH) {
            self.driver.tell(&Vec::from_iter(batch.iter().map(|row| log.event(row))));
        }
        self.told = rows.len();
        self.driver.engine.main().fit_topics(&self.driver.engine.state());
    }

    /// Walks the rows up to `end`, passing on each full batch. A list is never cut in two.
    fn reveal_rows(&mut self, end: usize) {
        let mut reached = self.told;
        for rows in self.cases.rows[reached..end].chunk_by(Row::is_in_list_with) {
            self.reveal(rows[0].time, rows.iter().map(|row| row.article));
            reached += rows.len();
            if reached - self.told >= EVENT_BATCH {
                self.pass_on(reached);
            }
        }
    }

    /// An article is revealed when it is published, or with the first event that names it.
    fn reveal(&mut self, now: Timestamp, named: impl IntoIterator<Item = ArticleNumber>) {
        named.into_iter().for_each(|article| self.driver.reveal(article, now));
        while let Some((_, article)) = self.unpublished.pop_if(|(date, _)| *date <= now) {
            self.driver.reveal(article, now);
        }
    }

    fn pass_on(&mut self, end: usize) {
        let log = self.cases.log;
        let rows = &self.cases.rows[std::mem::replace(&mut self.told, end)..end];
        self.driver.put_revealed();
        if self.frozen == Some(Frozen::Everything) {
            for row in rows.iter().filter(|row| row.kind == Kind::Read) {
                if let Some(reader) = row.reader {
                    self.untold_reads.entry(reader).or_default().push(log.article(row.article).id.clone());
                }
            }
        } else {
            self.driver.tell(&Vec::from_iter(rows.iter().map(|row| log.event(row))));
        }
    }
}
