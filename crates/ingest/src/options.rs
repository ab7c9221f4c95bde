use std::fmt;
use std::str::FromStr;

use jiff::tz::TimeZone;
use newsvane_records::Timestamp;

use crate::syntax::{Calendar, fixed_zone};
use crate::{ColumnMap, Problem, limits};

/// How to read a [`Source`](crate::Source). Each choice parses from the text of a command-line flag.
#[derive(Clone, Debug)]
pub struct Options {
    /// The layout of the files.
    pub format: Format,
    /// The file's own names for the fields of a log.
    pub map: ColumnMap,
    /// The zone of times that name none. The default is the data set's own, or else UTC.
    pub timezone: Option<Zone>,
    /// The encoding of text that has no byte order mark. The default is UTF-8, or what an RCV1 story declares.
    pub encoding: Option<Encoding>,
    /// How to read a date such as 03/08/2014. Without it, such a date is refused.
    pub date_order: Option<DateOrder>,
    /// The time of events that have none.
    pub now: Timestamp,
    /// The longest JSON record, in bytes.
    pub json_bytes: usize,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            format: Format::default(),
            map: ColumnMap::default(),
            timezone: None,
            encoding: None,
            date_order: None,
            now: Timestamp::now(),
            json_bytes: limits::JSON_BYTES,
        }
    }
}

impl Options {
    /// With room for the record of any article of this many bytes. JSON writes a control character as six.
    pub fn admitting_articles_of(self, bytes: usize) -> Self {
        Self { json_bytes: self.json_bytes.max(bytes.saturating_mul(8)), ..self }
    }

    /// Reads a time as it would be read in a file.
    pub fn time(&self, text: &str) -> Result<Timestamp, Problem> {
        self.calendar().parse(text)
    }

    pub(crate) fn calendar(&self) -> Calendar {
        Calendar::new(self.zone(), self.date_order)
    }

    fn zone(&self) -> Zone {
        self.timezone.clone().unwrap_or_else(|| match self.format {
            Format::Caixin => Zone { name: "+08:00".into(), rules: TimeZone::fixed(jiff::tz::offset(8)) },
            _ => Zone { name: "UTC".into(), rules: TimeZone::UTC },
        })
    }
}

/// Text that is not a value of an option.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{given:?} is not {expected}")]
pub struct InvalidOption {
    given: String,
    expected: String,
}

impl InvalidOption {
    pub(crate) fn new(given: &str, expected: impl Into<String>) -> Self {
        Self { given: given.into(), expected: expected.into() }
    }
}

/// The layout of a source's files.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Format {
    /// Articles and events as CSV or JSON, with any judgements and choices.
    #[default]
    Log,
    /// Caixin's click log for the 2014 CCF competition.
    Caixin,
    /// Microsoft's MIND: one of its folders, or the folder that holds them.
    Mind,
    /// Ekstra Bladet's EB-NeRD: one of its folders, or the folder that holds them.
    Ebnerd,
    /// Reuters Corpus Volume 1, in folders or zip files, with any TREC judgements.
    Rcv1,
    /// Reuters-21578, as SGML.
    Reuters21578,
    /// Saved RSS, Atom or JSON feeds.
    Feed,
    /// A list of feeds, which holds no records: see [`read_opml`](crate::read_opml).
    Opml,
}

impl Format {
    /// Every format.
    pub const ALL: [Self; 8] = [
        Self::Log,
        Self::Caixin,
        Self::Mind,
        Self::Ebnerd,
        Self::Rcv1,
        Self::Reuters21578,
        Self::Feed,
        Self::Opml,
    ];

    /// The format's name on the command line.
    pub fn name(self) -> &'static str {
        match self {
            Self::Log => "log",
            Self::Caixin => "caixin",
            Self::Mind => "mind",
            Self::Ebnerd => "ebnerd",
            Self::Rcv1 => "rcv1",
            Self::Reuters21578 => "reuters21578",
            Self::Feed => "feed",
            Self::Opml => "opml",
        }
    }
}

impl FromStr for Format {
    type Err = InvalidOption;

    fn from_str(text: &str) -> Result<Self, InvalidOption> {
        Self::ALL.into_iter().find(|format| format.name().eq_ignore_ascii_case(text)).ok_or_else(|| {
            InvalidOption::new(text, format!("a format: use {}", Self::ALL.map(Self::name).join(", ")))
        })
    }
}

impl fmt::Display for Format {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

/// A time zone, named as `Asia/Shanghai` or given as an offset such as `+08:00`.
#[derive(Clone, Debug)]
pub struct Zone {
    pub(crate) name: String,
    pub(crate) rules: TimeZone,
}

impl FromStr for Zone {
    type Err = InvalidOption;

    fn from_str(text: &str) -> Result<Self, InvalidOption> {
        let rules =
            fixed_zone(&text.to_lowercase()).or_else(|| TimeZone::get(text).ok()).ok_or_else(|| {
                InvalidOption::new(
                    text,
                    "a time zone: use a name such as Asia/Shanghai, or an offset such as +08:00",
                )
            })?;
        Ok(Self { name: text.into(), rules })
    }
}

/// A text encoding, by any of the names that web pages use, such as `gbk` or `windows-1252`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Encoding(pub(crate) &'static encoding_rs::Encoding);

impl FromStr for Encoding {
    type Err = InvalidOption;

    fn from_str(text: &str) -> Result<Self, InvalidOption> {
        encoding_rs::Encoding::for_label_no_replacement(text.as_bytes()).map(Self).ok_or_else(|| {
            InvalidOption::new(text, "an encoding: use a name such as gbk, big5, windows-1252 or utf-16le")
        })
    }
}

/// Which comes first in a date that ends with its year.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DateOrder {
    /// `dmy`: 03/08/2014 is in August.
    DayFirst,
    /// `mdy`: 03/08/2014 is in March.
    MonthFirst,
}

impl FromStr for DateOrder {
    type Err = InvalidOption;

    fn from_str(text: &str) -> Result<Self, InvalidOption> {
        match text.to_ascii_lowercase().as_str() {
            "dmy" => Ok(Self::DayFirst),
            "mdy" => Ok(Self::MonthFirst),
            _ => Err(InvalidOption::new(text, "an order of dates: use dmy or mdy")),
        }
    }
}
