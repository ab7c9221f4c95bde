//! MIND: `news.tsv` and `behaviors.tsv` in a folder for each period.

use std::path::{Path, PathBuf};

use foldhash::HashSet;
use newsvane_records::{Article, Id, Timestamp};

use super::filled;
use super::periods::{self, Period, Periods, ShownList};
use crate::error::Place;
use crate::pass::{Halt, Pass};
use crate::source::Reader;
use crate::syntax::{Calendar, Lines};
use crate::{DateOrder, Error, Options, Problem, Progress, input};

const NEWS: &str = "news.tsv";
const BEHAVIORS: &str = "behaviors.tsv";

/// Histories have no times, so they are laid out from this long before the first list, a step apart.
const HISTORY_SECONDS: f64 = 2.0 * 86_400.0;
const STEP_SECONDS: f64 = 60.0;

pub struct Mind {
    periods: Periods,
    /// The time of the first list in each file of lists.
    starts: Vec<(Period, Timestamp)>,
}

impl Mind {
    pub fn find(paths: &[PathBuf], options: &Options) -> Result<Self, Error> {
        let periods = Periods::find(paths, "unzipped news.tsv or behaviors.tsv", |name| {
            [NEWS, BEHAVIORS].contains(&name)
        })?;
        let mut starts = Vec::new();
        for file in periods.named(BEHAVIORS) {
            starts.extend(first_time(file, options)?.map(|time| (Period::of(file), time)));
        }
        Ok(Self { periods, starts })
    }

    fn read_news(&self, pass: &mut Pass) -> Result<(), Halt> {
        let mut seen: HashSet<Id> = HashSet::default();
        for file in self.periods.named(NEWS) {
            let mut lines = Lines::new(pass.open(file)?, file);
            while let Some((place, cells)) = lines.next_tabbed(6)? {
                // With no header to go by, this is what shows a title row, added quotes or shifted columns.
                if cells[0].starts_with(['"', '['])
                    || cells[5].starts_with('[')
                    || cells[1..].concat().is_empty()
                {
                    let expected = "id, category, subcategory, title, abstract and URL, as published,";
                    return Err(place.error(Problem::unexpected(expected, &cells.join("\t"))).into());
                }
                let id: Id = place.check("id", cells[0].parse())?;
                if seen.insert(id.clone()) {
                    pass.emit(Article {
                        categories: cells[1..3].iter().copied().filter_map(filled).collect(),
                        title: filled(cells[3]),
                        summary: filled(cells[4]),
                        url: filled(cells[5]),
                        language: Some("en".into()),
                        ..Article::new(id)
                    })?;
                }
            }
        }
        Ok(())
    }

    fn read_behaviors(&self, pass: &mut Pass) -> Result<(), Halt> {
        // Every period's histories are from before the training period.
        let first_list = self.starts.iter().map(|start| start.1).min().unwrap_or_default();
        let mut with_history: HashSet<Id> = HashSet::default();
        for (index, file) in self.periods.named(BEHAVIORS).enumerate() {
            // Each file numbers its lists from 1.
            let folder = input::plain_name(periods::folder_of(file));
            let prefix = if index == 0 { String::new() } else { format!("{folder}/") };
            let mut lines = Lines::new(pass.open(file)?, file);
            while let Some((place, cells)) = lines.next_tabbed(5)? {
                let list = shown_list(place, &cells, &prefix, &pass.calendar)?;
                if !cells[3].is_empty() && with_history.insert(list.reader.clone()) {
                    let history: Vec<&str> = cells[3].split_whitespace().collect();
                    let step = STEP_SECONDS.min(HISTORY_SECONDS / history.len() as f64);
                    for (nth, article) in history.into_iter().enumerate() {
                        let time = first_list.plus_seconds(nth as f64 * step - HISTORY_SECONDS);
                        pass.emit_read(&list.reader, place.check("history", article.parse())?, time)?;
                    }
                }
                list.emit(pass)?;
            }
        }
        Ok(())
    }
}

impl Reader for Mind {
    fn files(&self) -> Vec<&Path> {
        self.periods.files()
    }

    fn read(&self, pass: &mut Pass) -> Result<(), Halt> {
        self.periods.report(&[NEWS, BEHAVIORS], pass);
        pass.split_at(periods::split(&self.starts));
        self.read_news(pass)?;
        self.read_behaviors(pass)
    }
}

/// Rows are in no order, so this reads the whole file.
fn first_time(file: &Path, options: &Options) -> Result<Option<Timestamp>, Error> {
    let calendar = options.calendar();
    let mut lines = Lines::new(input::open(file, options.encoding, &Progress::default())?, file);
    let mut first = None;
    while let Some((place, cells)) = lines.next_tabbed(5)? {
        first = first.into_iter().chain([time(place, &cells, &calendar)?]).min();
    }
    Ok(first)
}

fn time(place: Place, cells: &[&str], calendar: &Calendar) -> Result<Timestamp, Error> {
    place.check("time", calendar.parse_assuming(cells[2], Some(DateOrder::MonthFirst)))
}

fn shown_list(place: Place, cells: &[&str], prefix: &str, calendar: &Calendar) -> Result<ShownList, Error> {
    let mut list = ShownList {
        id: place.check("list", format!("{prefix}{}", cells[0]).parse())?,
        reader: place.check("reader", cells[1].parse())?,
        time: time(place, cells, calendar)?,
        shown: Vec::new(),
        read: Vec::new(),
    };
    for entry in cells[4].split_ascii_whitespace() {
        // The test period's entries have no label.
        let (article, label) = entry.rsplit_once('-').unwrap_or((entry, "0"));
        let article: Id = place.check("impressions", article.parse())?;
        match label {
            "0" => {}
            "1" => list.read.push(article.clone()),
            _ => return Err(place.field_error("impressions", Problem::unexpected("N1-0 or N1-1", entry))),
        }
        list.shown.push(article);
    }
    Ok(list)
}
