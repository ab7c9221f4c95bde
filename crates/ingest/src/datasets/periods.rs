//! What MIND and EB-NeRD share: a folder for each period, and logs of lists with their clicks.

use std::path::{Path, PathBuf};

use newsvane_records::{Event, Id, Kind, Timestamp};

use super::gather;
use crate::input::plain_name;
use crate::pass::{Halt, Pass};
use crate::{Error, Notice, Problem, Record};

/// The part that a folder plays in the official split.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Period {
    Training,
    Validation,
    Test,
}

impl Period {
    /// Judged from the last word of the name of the file's folder, as in `MINDsmall_dev`.
    pub fn of(file: &Path) -> Self {
        match plain_name(folder_of(file)).rsplit(|c: char| !c.is_alphabetic()).next() {
            Some("dev" | "val" | "valid" | "validation") => Self::Validation,
            Some("test") => Self::Test,
            _ => Self::Training,
        }
    }
}

pub fn folder_of(file: &Path) -> &Path {
    file.parent().unwrap_or(file)
}

/// A data set's files, in order of period.
pub struct Periods {
    files: Vec<PathBuf>,
    withheld: Vec<PathBuf>,
}

impl Periods {
    /// Each path is a file, a period's folder, or the folder above those.
    pub fn find(
        paths: &[PathBuf],
        description: &'static str,
        wanted: fn(&str) -> bool,
    ) -> Result<Self, Error> {
        let mut found = Self { files: Vec::new(), withheld: Vec::new() };
        for path in paths {
            let mut files = gather(std::slice::from_ref(path), 1, description, wanted)?;
            if let Some(other) = files.iter().find(|file| !wanted(&plain_name(file))) {
                path.metadata().map_err(|error| Problem::Io(error).in_file(path))?;
                return Err(Problem::NothingToRead(description).in_file(other));
            }
            let is_below = |file: &PathBuf| file != path && folder_of(file) != path;
            let mut trained: Vec<_> = files.iter().filter(|file| is_below(file)).collect();
            trained.retain(|file| Period::of(file) == Period::Training);
            if trained.iter().any(|file| folder_of(file) != folder_of(trained[0])) {
                return Err(Problem::SeveralEditions.in_file(path));
            }
            let withheld = files.extract_if(.., |file| is_below(file) && Period::of(file) == Period::Test);
            found.withheld.extend(withheld.map(|file| folder_of(&file).into()));
            found.files.append(&mut files);
        }
        found.withheld.dedup();
        found.files.sort_by_key(|file| Period::of(file));
        Ok(found)
    }

    pub fn add(&mut self, file: PathBuf) {
        self.files.push(file);
    }

    pub fn files(&self) -> Vec<&Path> {
        self.files.iter().map(PathBuf::as_path).collect()
    }

    pub fn named(&self, name: &str) -> impl Iterator<Item = &Path> {
        self.files.iter().filter(move |file| plain_name(file) == name).map(PathBuf::as_path)
    }

    /// Tells the user what was left out or not found.
    pub fn report(&self, names: &[&'static str], pass: &mut Pass) {
        self.withheld.iter().for_each(|folder| pass.notify(Notice::Withheld(folder.clone())));
        let absent = names.iter().filter(|name| self.named(name).next().is_none());
        absent.for_each(|name| pass.notify(Notice::Absent(name)));
    }
}

/// The official split, given when each file of lists starts: the start of validation, if training came before.
pub fn split(starts: &[(Period, Timestamp)]) -> Option<Timestamp> {
    let start = |period| starts.iter().filter(|start| start.0 == period).map(|start| start.1).min();
    start(Period::Training).and(start(Period::Validation))
}

/// A list that a reader was shown, and what they opened from it.
pub struct ShownList {
    pub id: Id,
    pub reader: Id,
    pub time: Timestamp,
    pub shown: Vec<Id>,
    pub read: Vec<Id>,
}

impl ShownList {
    pub fn emit(self, pass: &mut Pass) -> Result<(), Halt> {
        for (kind, articles) in [(Kind::Shown, self.shown), (Kind::Read, self.read)] {
            for article in articles {
                let event = Event::new(Some(self.reader.clone()), article, kind, self.time);
                pass.emit(Record::Event(Event { list: Some(self.id.clone()), ..event }))?;
            }
        }
        Ok(())
    }
}
