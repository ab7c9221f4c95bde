use std::collections::BTreeSet;
use std::ops::ControlFlow;
use std::path::Path;

use newsvane_records::{Event, Id, Kind, Timestamp};

use crate::error::{Place, excerpt};
use crate::input::{self, Text};
use crate::syntax::spreadsheet::is_unknown;
use crate::syntax::{Calendar, Decimals};
use crate::{Error, Notice, Options, Progress, Record, Summary};

/// A notice names no more ignored columns than this.
const IGNORED_NAMED: usize = 20;

/// Why a pass ended early.
pub(crate) enum Halt {
    Failed(Error),
    /// The sink asked for no more.
    Stopped,
}

impl From<Error> for Halt {
    fn from(error: Error) -> Self {
        Self::Failed(error)
    }
}

/// One reading of a source: where its records go, and what was assumed along the way.
pub(crate) struct Pass<'a> {
    pub options: &'a Options,
    pub progress: &'a Progress,
    pub calendar: Calendar,
    pub decimals: Decimals,
    sink: &'a mut dyn FnMut(Record, Option<Place>) -> ControlFlow<()>,
    summary: Summary,
    stamped: u64,
    any_reader: bool,
    doubtful_reader: Option<Id>,
    ignored: BTreeSet<String>,
}

impl<'a> Pass<'a> {
    pub fn new(
        options: &'a Options,
        progress: &'a Progress,
        sink: &'a mut dyn FnMut(Record, Option<Place>) -> ControlFlow<()>,
    ) -> Self {
        Self {
            options,
            progress,
            calendar: options.calendar(),
            decimals: Decimals::default(),
            sink,
            summary: Summary::default(),
            stamped: 0,
            any_reader: false,
            doubtful_reader: None,
            ignored: BTreeSet::new(),
        }
    }

    pub fn open(&self, file: &Path) -> Result<Text, Error> {
        input::open(file, self.options.encoding, self.progress)
    }

    pub fn emit(&mut self, record: impl Into<Record>) -> Result<(), Halt> {
        self.emit_from(record.into(), None)
    }

    pub fn emit_from(&mut self, record: Record, place: Option<Place>) -> Result<(), Halt> {
        match &record {
            Record::Article { .. } => self.summary.articles += 1,
            Record::Event(event) => {
                self.summary.events += 1;
                self.any_reader |= event.reader.is_some();
                if event.reader.as_deref().is_some_and(is_unknown) {
                    self.doubtful_reader.clone_from(&event.reader);
                }
            }
            Record::Judgement(_) => self.summary.judgements += 1,
            Record::State(_) => self.summary.states += 1,
            Record::Labels(_) => {}
        }
        (self.sink)(record, place).continue_value().ok_or(Halt::Stopped)
    }

    /// Emits a read that no list led to.
    pub fn emit_read(&mut self, reader: &Id, article: Id, time: Timestamp) -> Result<(), Halt> {
        self.emit(Record::Event(Event::new(Some(reader.clone()), article, Kind::Read, time)))
    }

    pub fn split_at(&mut self, time: Option<Timestamp>) {
        self.summary.split = time;
    }

    pub fn notify(&mut self, notice: Notice) {
        self.summary.notices.push(notice);
    }

    /// The time for an event that has none.
    pub fn stamp(&mut self) -> Timestamp {
        self.stamped += 1;
        self.options.now
    }

    pub fn ignore(&mut self, column: &str) {
        if self.ignored.len() < IGNORED_NAMED && !self.ignored.contains(column) {
            self.ignored.insert(excerpt(column));
        }
    }

    pub fn finish(mut self) -> Summary {
        let Summary { articles, events, judgements, states, .. } = self.summary;
        let notices = [
            (articles + events + judgements + states == 0).then_some(Notice::NoRecords),
            (events > 0 && !self.any_reader).then_some(Notice::NoReaders),
            self.doubtful_reader.map(Notice::DoubtfulReader),
            self.calendar.assumed_zone().map(|zone| Notice::Zone(zone.into())),
            (self.stamped > 0).then_some(Notice::Stamped(self.stamped, self.options.now)),
            (!self.ignored.is_empty()).then(|| Notice::Ignored(self.ignored.into_iter().collect())),
        ];
        self.summary.notices.extend(notices.into_iter().flatten());
        self.summary
    }
}
