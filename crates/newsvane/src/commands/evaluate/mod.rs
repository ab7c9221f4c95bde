//! `newsvane evaluate`: replays a log and compares methods on it.

mod args;
mod print;

use std::fs::File;
use std::io::{self, BufReader, BufWriter, Write};
use std::path::Path;

use anyhow::Context;
use newsvane_evaluate::{Experiment, Log, LogBuilder};
use newsvane_ingest::{Notice, Record};
use newsvane_records::Article;

pub use self::args::Args;
use crate::files::Files;
use crate::progress;
use crate::settings::Settings;

pub fn run(args: Args, settings: Settings) -> anyhow::Result<()> {
    let plan = args.plan(settings.service.engine)?;
    let log = read_log(&args.files)?;
    let mut experiment = Experiment::new(&log, &plan)?;
    if let Some(path) = &args.write_cases {
        let write_cases = experiment.cases()?;
        return Output::create(path)?.fill(write_cases);
    }
    for path in &args.predictions {
        let name = path.file_stem().unwrap_or_default().to_string_lossy();
        let mut add = || anyhow::Ok(experiment.add_predictions(&name, BufReader::new(File::open(path)?))?);
        add().with_context(|| format!("cannot use the predictions in {}", path.display()))?;
    }
    if args.write_predictions.is_some() {
        experiment.keep_answers()?;
    }
    // A path that cannot be written should be found out before a long run, not after it.
    let page = args.report.as_deref().map(Output::create).transpose()?;
    let answers = args.write_predictions.as_deref().map(Output::create).transpose()?;

    let bar = progress::bar("Evaluating", experiment.steps() as u64);
    let outcome = experiment.run(|| bar.inc(1));
    drop(bar);

    let report = outcome.report(&log_name(&args.files));
    page.map(|page| page.fill(|out| write!(out, "{}", report.html()))).transpose()?;
    answers.map(|answers| answers.fill(|out| outcome.write_answers(out))).transpose()?;
    let mut out = io::stdout().lock();
    if args.json {
        report.notes.iter().for_each(|note| eprintln!("{note}"));
        writeln!(out, "{}", serde_json::to_string_pretty(&outcome.figures())?)?;
    } else {
        print::report(&report, &mut out)?;
    }
    Ok(())
}

fn read_log(files: &Files) -> anyhow::Result<Log> {
    let counter = progress::counter("Reading records");
    let mut log = LogBuilder::default();
    let summary = files.open()?.read(|record| {
        counter.inc(1);
        match record {
            Record::Article { article, first_seen } => {
                log.add_article(Article { published: article.published.or(first_seen), ..article });
            }
            Record::Event(event) => log.add_event(&event),
            Record::Judgement(judged) if judged.relevance > 0 => {
                log.add_judgement(judged.reader, judged.article)
            }
            Record::Labels(labels) => {
                for topic in labels.topics {
                    log.add_label(topic.parse()?, labels.article.clone());
                }
            }
            Record::Judgement(_) | Record::State(_) => {}
        }
        anyhow::Ok(())
    })?;
    drop(counter);
    for notice in summary.notices {
        if let Notice::Stamped(events, _) = notice {
            anyhow::bail!(
                "{events} events have no time, so they cannot be replayed in order; \
                 --map time=COLUMN names the column of times"
            );
        }
        eprintln!("{notice}");
    }
    if let Some(split) = summary.split {
        log.set_official_split(split);
    }
    Ok(log.finish())
}

/// A report may be passed around, so it names the files but not where they are kept.
fn log_name(files: &Files) -> String {
    let names = files.paths.iter().map(|path| path.file_name().unwrap_or(path.as_os_str()).to_string_lossy());
    names.collect::<Vec<_>>().join(", ")
}

/// A file to write, whose errors name it.
struct Output<'a> {
    path: &'a Path,
    file: BufWriter<File>,
}

impl<'a> Output<'a> {
    fn create(path: &'a Path) -> anyhow::Result<Self> {
        let file = File::create(path).with_context(|| format!("cannot create {}", path.display()))?;
        Ok(Self { path, file: BufWriter::new(file) })
    }

    fn fill(mut self, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> anyhow::Result<()> {
        let written = write(&mut self.file).and_then(|()| self.file.flush());
        written.with_context(|| format!("cannot write {}", self.path.display()))
    }
}
