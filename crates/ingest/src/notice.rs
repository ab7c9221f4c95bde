use std::fmt;
use std::path::PathBuf;

use newsvane_records::{Id, Timestamp};

/// Something that was assumed or left out, which the user should be told.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Notice {
    /// Some times named no zone, and were read in this one.
    Zone(String),
    /// This many events had no time, and were given this one.
    Stamped(u64, Timestamp),
    /// These columns or fields mean nothing to newsvane.
    Ignored(Vec<String>),
    /// This folder is a test set whose clicks are withheld, and was left out.
    Withheld(PathBuf),
    /// The data set's file of this name was not found.
    Absent(&'static str),
    /// This file has nothing in it, as when an export has failed.
    Empty(PathBuf),
    /// This file has bytes that are not UTF-8, first in the story that starts at this line.
    StrayBytes(PathBuf, u64),
    /// No file held a record.
    NoRecords,
    /// There were events, and none had a reader.
    NoReaders,
    /// Some events have this reader, which may stand for a missing value.
    DoubtfulReader(Id),
}

impl fmt::Display for Notice {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Zone(zone) => {
                write!(f, "Times with no zone were read as {zone}; --timezone sets the zone.")
            }
            Self::Stamped(events, now) => write!(
                f,
                "Events with no time ({events}) were dated {now}; importing them again would count them twice."
            ),
            Self::Withheld(folder) => {
                write!(f, "Left out {}, as a test set has no clicks; name it to read it.", folder.display())
            }
            Self::Absent(name) => write!(f, "Found no {name}, so the data set was read without it."),
            Self::Empty(file) => write!(f, "{} is empty.", file.display()),
            Self::StrayBytes(file, line) => write!(
                f,
                "{} has bytes that are not UTF-8, first in the story at line {line}, and each was read as \
                 \u{fffd}; if they are letters and not line noise, give --encoding windows-1252.",
                file.display()
            ),
            Self::NoRecords => f.write_str("The files hold no records."),
            Self::NoReaders => f.write_str("No event has a reader, so they count only toward the crowd."),
            Self::DoubtfulReader(id) => write!(
                f,
                "The reader \"{id}\" was taken as one person; leave the field empty for an unknown reader."
            ),
            Self::Ignored(names) => write!(f, "Ignored {names:?}; --map FIELD=COLUMN puts a column to use."),
        }
    }
}
