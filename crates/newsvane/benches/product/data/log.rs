//! The world as files.

use std::fs::{self, File};
use std::io::Write;
use std::ops::Range;
use std::path::{Path, PathBuf};

use newsvane_records::Timestamp;
use rayon::prelude::*;

use super::World;
use super::events::{Event, PERIOD_EVENTS};
use crate::process::bytes_in;
use crate::report::{duration, megabytes};
use crate::timing::timed;

const SLICE_EVENTS: u64 = 60_000;

pub struct Log {
    folder: PathBuf,
}

impl Log {
    pub fn in_folder(folder: PathBuf) -> Self {
        Self { folder }
    }

    pub fn whole(&self) -> PathBuf {
        self.folder.join("whole")
    }

    /// The articles of the last 30 days, and the last 60,000 events.
    pub fn slice(&self) -> PathBuf {
        self.folder.join("slice")
    }

    /// The time at which the log ends, once all of it is written.
    pub fn end(&self) -> Option<Timestamp> {
        fs::read_to_string(self.folder.join("end")).ok()?.parse().ok()
    }

    pub fn write(&self, world: &World) {
        let (size, periods) = (world.size, world.size.events() / PERIOD_EVENTS);
        let ((), took) = timed(|| {
            write_log(world, &self.whole(), 0..size.articles(), 0..periods);
            let last_periods = (SLICE_EVENTS / PERIOD_EVENTS).min(periods / 5);
            write_log(world, &self.slice(), size.live_articles(), periods - last_periods..periods);
        });
        fs::write(self.folder.join("end"), world.end.to_string()).unwrap();
        eprintln!("Made a log of {} in {}", megabytes(bytes_in(&self.whole())), duration(took.time));
    }
}

fn write_log(world: &World, folder: &Path, articles: Range<u64>, periods: Range<u64>) {
    fs::create_dir_all(folder).unwrap();
    let mut file = File::create(folder.join("articles.jsonl")).unwrap();
    write_in_order(&mut file, articles, 2_000, |number| format!("{}\n", world.article(number)));
    writeln!(file, "{}", world.long_article()).unwrap();

    let mut file = File::create(folder.join("events.csv")).unwrap();
    writeln!(file, "reader,article,kind,time,list").unwrap();
    let line = |Event { reader, article, kind, time, list }: Event| {
        format!("{reader},{article},{},{time},{}\n", kind.name(), list.unwrap_or_default())
    };
    write_in_order(&mut file, periods, 32, |period| world.period(period).into_iter().map(line).collect());
}

/// Makes the texts on all cores, a batch at a time.
fn write_in_order(file: &mut File, numbers: Range<u64>, batch: u64, text: impl Fn(u64) -> String + Sync) {
    for first in numbers.clone().step_by(batch as usize) {
        let texts: String = (first..numbers.end.min(first + batch)).into_par_iter().map(&text).collect();
        file.write_all(texts.as_bytes()).unwrap();
    }
}
