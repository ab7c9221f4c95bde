//! `newsvane evaluate`: replays a log and compares methods on it.

mod args;
mod print;

use std::io::{self, Write};
use std::iter;
use std::path::{Path, PathBuf};

use anyhow::Context;
use newsvane_evaluate::{Experiment, Log, LogBuilder};
use newsvane_ingest::{Notice, Record, Source, read_objects};
use newsvane_records::Article;

pub use self::args::Args;
use crate::files::Files;
use crate::output::Output;
use crate::progress;
use crate::settings::Settings;

pub fn run(args: Args, settings: Settings) -> anyhow::Result<()> {
    let plan = args.plan(settings.service.engine)?;
    let source = args.files.open()?;
    let inputs: Vec<_> =
        source.files().into_iter().map(PathBuf::from).chain(args.predictions.clone()).collect();
    let create = |path| Output::create(path, &inputs);
    let log = plan.prepare(read_log(&source)?);
    let mut experiment = Experiment::new(&log, &plan)?;
    if let Some(path) = &args.write_cases {
        let write_cases = experiment.cases()?;
        return create(path)?.fill(|out| write_cases(out));
    }
    for path in &args.predictions {
        let name = path.file_stem().unwrap_or_default().to_string_lossy();
        let added = experiment.add_predictions(&name, prediction_lines(path)?.as_bytes());
        added.with_context(|| format!("cannot use the predictions in {}", path.display()))?;
    }
    if args.write_predictions.is_some() {
        experiment.keep_answers()?;
    }
    let page = args.report.as_deref().map(create).transpose()?;
    let answers = args.write_predictions.as_deref().map(create).transpose()?;

    let bar = progress::bar("Evaluating", experiment.steps() as u64);
    let outcome = experiment.run(|| bar.inc(1));
    drop(bar);

    let report = outcome.report(&log_name(&args.files));
    page.map(|page| page.fill(|out| write!(out, "{}", report.html()))).transpose()?;
    answers.map(|answers| answers.fill(|out| outcome.write_answers(out))).transpose()?;
    let mut out = io::stdout().lock();
    if args.json {
        report.notes.iter().for_each(|note| eprintln!("note: {note}"));
        writeln!(out, "{}", serde_json::to_string_pretty(&outcome.figures())?)?;
    } else {
        print::report(&report, &mut out)?;
    }
    Ok(())
}

/// An object a line, however the file was saved. Each keeps its line number if it had a line of its own.
fn prediction_lines(path: &Path) -> anyhow::Result<String> {
    let (mut text, mut lines) = (String::new(), 0);
    read_objects(path, |line, json| {
        let skipped = (line as usize).saturating_sub(lines + 1);
        text.extend(iter::repeat_n("\n", skipped).chain(json.split(['\r', '\n'])).chain(["\n"]));
        lines += skipped + 1;
    })?;
    Ok(text)
}

fn read_log(source: &Source) -> anyhow::Result<Log> {
    let counter = progress::counter("Reading records");
    let mut log = LogBuilder::default();
    let summary = source.read(|record| {
        counter.inc(1);
        match record {
            Record::Article { article, provenance } => {
                log.add_article(Article {
                    published: article.published.or(provenance.first_seen),
                    ..article
                });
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
        eprintln!("note: {notice}");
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
