use std::path::{Path, PathBuf};
use std::{fmt, io};

use newsvane_records::{InvalidId, UnknownKind};

use crate::limits;

/// A problem with a file, and where it is.
#[derive(Debug)]
pub struct Error {
    /// The file or folder.
    pub file: PathBuf,
    /// The line, or the row of a Parquet file, from 1.
    pub line: Option<u64>,
    /// The column or field.
    pub field: Option<String>,
    /// What is wrong.
    pub problem: Box<Problem>,
}

/// What is wrong with a file. Each message gives the cause and, where there is one, the cure.
#[derive(Debug, thiserror::Error)]
#[expect(missing_docs, reason = "the messages describe the variants")]
pub enum Problem {
    #[error("{0}")]
    Io(#[from] io::Error),
    #[error("this is not a regular file: save the data to a file first")]
    NotAFile,
    #[error("found no {0} here: check the path and --format")]
    NothingToRead(&'static str),
    #[error(
        "found no articles.jsonl or events.csv here: name the files, or for a public data set add one of \
         --format mind, ebnerd, caixin, rcv1 or reuters21578"
    )]
    NotALog,
    #[error(
        "this is XML, not a table: add --format feed for a saved feed, or --format opml for a list of feeds"
    )]
    NotATable,
    #[error("this is already here and would be mixed with the new log: export to an empty folder")]
    WouldOverwrite,
    #[error(
        "the text is not UTF-8: name its encoding, as in --encoding gbk or --encoding windows-1252 \
         (a workbook must first be saved as CSV, and an archive unpacked)"
    )]
    NotUtf8,
    #[error(
        "the text is not in the encoding that --encoding names: import files of each encoding separately"
    )]
    WrongEncoding,
    #[error("a record is longer than the limit of {} MiB", .0 >> 20)]
    TooLong(usize),
    #[error("a record is nested deeper than the limit of {} levels", limits::NESTING)]
    TooDeep,
    #[error("a record has more than the limit of {} fields", limits::COLUMNS)]
    TooWide,
    #[error("it expands past the limit of {} times its size: decompress it first", limits::EXPANSION)]
    TooCompressed,
    #[error(
        "found no `article` column (for events) or `id` column (for articles) in {0:?}: add a header, \
         name the columns as in --map reader=user_id,article=item_id,time=timestamp, or for a public data \
         set add --format"
    )]
    NoHeader(String),
    #[error("there is no column {0:?}, which --map names")]
    NoMappedColumn(String),
    #[error("there is no such column: if {0:?} holds it, say so with --map, and otherwise add an empty one")]
    UnmappedColumn(String),
    #[error("it appears twice: remove or rename one")]
    Repeated,
    #[error("a quote is left open or stands alone: put quotes around the whole cell and double those in it")]
    UnclosedQuote,
    #[error("expected {expected} columns and found {found}: the row is cut short or has a stray separator")]
    ColumnCount { expected: usize, found: usize },
    #[error("expected {expected} tab-separated columns and found {found}: use the file as it was published")]
    TabCount { expected: usize, found: usize },
    #[error("invalid JSON: {0}")]
    Json(String),
    #[error("invalid markup: {0}")]
    Markup(String),
    #[error("{0}")]
    Feed(newsvane_feeds::Error),
    #[error("an OPML file holds no articles or events: only `import` takes one")]
    OnlySubscriptions,
    #[error("the Parquet file cannot be read: {0}")]
    Parquet(#[from] parquet::errors::ParquetError),
    #[error("the zip file cannot be read: {0}")]
    Zip(#[from] zip::result::ZipError),
    #[error("this holds more than one edition of the data set: name the folders of one")]
    SeveralEditions,
    #[error("--map applies only to --format log")]
    MapNotApplicable,
    #[error("a value is required")]
    Missing,
    #[error("expected {expected} and found {found:?}")]
    Unexpected { expected: &'static str, found: String },
    #[error(transparent)]
    Id(#[from] InvalidId),
    #[error(transparent)]
    Kind(#[from] UnknownKind),
    #[error(
        "{0:?} has been reformatted as a number, which can lose digits: export it again with the column \
         as text, or if it is right as it stands, put ' before it"
    )]
    DamagedId(String),
    #[error("{0:?} is a spreadsheet's number, not an exact time: export it again as 2014-03-08 12:31:00")]
    DamagedTime(String),
    #[error("{0:?} could be in thousands, as the file also has decimal commas: write every number as 1200.5")]
    AmbiguousPoint(String),
    #[error("{0:?} could have its day or its month first: add --date-order dmy or --date-order mdy")]
    AmbiguousDate(String),
    #[error("{0:?} could be a date or a Unix time: write it as 2014-03-08 12:31:00")]
    AmbiguousNumber(String),
    #[error(
        "{0:?} is not a time: write it as 2014-03-08 12:31, as 2014-03-08T12:31:00+08:00, \
         or in Unix seconds or milliseconds"
    )]
    Time(String),
}

impl Problem {
    pub(crate) fn unexpected(expected: &'static str, found: &str) -> Self {
        Self::Unexpected { expected, found: excerpt(found) }
    }

    pub(crate) fn in_file(self, file: &Path) -> Error {
        Error { file: file.into(), line: None, field: None, problem: Box::new(self) }
    }
}

/// As much of a value as a message should quote.
pub(crate) fn excerpt(text: &str) -> String {
    text.chars().take(80).collect()
}

/// The record being read, for naming in an error.
#[derive(Clone, Copy)]
pub struct Place<'a> {
    /// Its file.
    pub file: &'a Path,
    /// The line that it starts on, from 1.
    pub line: u64,
}

impl Place<'_> {
    pub(crate) fn error(self, problem: impl Into<Problem>) -> Error {
        Error { line: Some(self.line), ..problem.into().in_file(self.file) }
    }

    pub(crate) fn field_error(self, field: &str, problem: impl Into<Problem>) -> Error {
        Error { field: Some(excerpt(field)), ..self.error(problem) }
    }

    /// Names this place and the field in the error, if there is one.
    pub(crate) fn check<T>(self, field: &str, result: Result<T, impl Into<Problem>>) -> Result<T, Error> {
        result.map_err(|problem| self.field_error(field, problem))
    }
}

/// Names the file in a failure to read or write it.
pub(crate) trait InFile<T> {
    fn in_file(self, file: &Path) -> Result<T, Error>;
}

impl<T, E: Into<Problem>> InFile<T> for Result<T, E> {
    fn in_file(self, file: &Path) -> Result<T, Error> {
        self.map_err(|problem| problem.into().in_file(file))
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.file.display())?;
        if let Some(line) = self.line {
            write!(f, ", line {line}")?;
        }
        if let Some(field) = &self.field {
            write!(f, ", field {field:?}")?;
        }
        write!(f, ": {}", self.problem)
    }
}

impl std::error::Error for Error {}
