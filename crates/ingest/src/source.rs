use std::ops::ControlFlow;
use std::path::{Path, PathBuf};

use newsvane_records::Timestamp;

use crate::datasets::{Caixin, Ebnerd, Feeds, Mind, Rcv1, Reuters21578};
use crate::error::{InFile, Place};
use crate::pass::{Halt, Pass};
use crate::{Error, Format, Notice, Options, Problem, Progress, Record, log};

/// Files to read records from, as often as needed.
pub struct Source {
    options: Options,
    reader: Box<dyn Reader>,
    progress: Progress,
}

/// What one reading of a [`Source`] found.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Summary {
    /// The number of articles.
    pub articles: u64,
    /// The number of events, repeats included.
    pub events: u64,
    /// The number of judgements.
    pub judgements: u64,
    /// The number of choices.
    pub states: u64,
    /// What the user should be told.
    pub notices: Vec<Notice>,
    /// When the data set's official test period starts, if it has one and both sides of it were read.
    pub split: Option<Timestamp>,
}

/// The files of one format, found and put in order.
pub(crate) trait Reader: Send + Sync {
    fn files(&self) -> Vec<&Path>;

    fn read(&self, pass: &mut Pass) -> Result<(), Halt>;
}

impl Source {
    /// Finds the files among `paths`, each of which is a file or a folder.
    pub fn open(paths: impl IntoIterator<Item = impl AsRef<Path>>, options: &Options) -> Result<Self, Error> {
        let paths: Vec<PathBuf> = paths.into_iter().map(|path| path.as_ref().into()).collect();
        let reader: Box<dyn Reader> = match options.format {
            Format::Log => Box::new(log::Log::find(&paths, options)?),
            _ if !options.map.is_empty() => {
                return Err(Problem::MapNotApplicable.in_file(&paths.into_iter().next().unwrap_or_default()));
            }
            Format::Caixin => Box::new(Caixin::find(&paths)?),
            Format::Mind => Box::new(Mind::find(&paths, options)?),
            Format::Ebnerd => Box::new(Ebnerd::find(&paths)?),
            Format::Rcv1 => Box::new(Rcv1::find(&paths)?),
            Format::Reuters21578 => Box::new(Reuters21578::find(&paths)?),
            Format::Feed => Box::new(Feeds::find(&paths)?),
            Format::Opml => {
                return Err(Problem::OnlySubscriptions.in_file(&paths.into_iter().next().unwrap_or_default()));
            }
        };
        let sizes = reader.files().into_iter().map(|file| Ok(file.metadata().in_file(file)?.len()));
        let progress = Progress::new(sizes.sum::<Result<u64, Error>>()?);
        Ok(Self { options: options.clone(), reader, progress })
    }

    /// The files that were found.
    pub fn files(&self) -> Vec<&Path> {
        self.reader.files()
    }

    /// A handle that follows each reading from its start, for use in the sink or on another thread.
    pub fn progress(&self) -> Progress {
        self.progress.clone()
    }

    /// Hands every record to `sink`, stopping at the first error of a file or of the sink.
    ///
    /// Every reading of unchanged files gives the same records. A log gives its articles, events,
    /// choices and judgements in that order. Events keep their files' order, which need not be that of time.
    pub fn read<E: From<Error>>(&self, mut sink: impl FnMut(Record) -> Result<(), E>) -> Result<Summary, E> {
        self.read_with_places(|record, _| sink(record))
    }

    /// The same, for a sink that may refuse a record. A log's rows come with their places.
    pub fn read_with_places<E: From<Error>>(
        &self,
        mut sink: impl FnMut(Record, Option<Place>) -> Result<(), E>,
    ) -> Result<Summary, E> {
        let mut refusal = None;
        let mut forward = |record, place: Option<Place>| match sink(record, place) {
            Ok(()) => ControlFlow::Continue(()),
            Err(error) => {
                refusal = Some(error);
                ControlFlow::Break(())
            }
        };
        self.progress.restart();
        let mut pass = Pass::new(&self.options, &self.progress, &mut forward);
        if let Err(Halt::Failed(error)) = self.reader.read(&mut pass) {
            return Err(error.into());
        }
        let summary = pass.finish();
        refusal.map_or(Ok(summary), Err)
    }
}
