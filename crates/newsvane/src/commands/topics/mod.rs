//! `newsvane topics`: fits LDA to files and prints what it finds.

mod analysis;
mod documents;
mod output;

use std::io::{self, Write};
use std::num::NonZero;
use std::path::PathBuf;
use std::thread;

use anyhow::ensure;
use newsvane_topics::{Parameters, fit};

use self::documents::Documents;
use crate::files::Files;
use crate::output::Output;
use crate::progress;

#[derive(clap::Args)]
#[command(allow_negative_numbers = true)]
pub struct Args {
    /// Take one document a line, and its space-separated tokens as they are
    #[arg(long)]
    tokenized: bool,
    /// How many topics to find
    #[arg(long, value_name = "K", default_value_t = Parameters::default().topics)]
    topics: usize,
    /// How many times to sample every token
    #[arg(long, value_name = "N", default_value_t = Parameters::default().iterations)]
    iterations: usize,
    /// The prior weight of a topic in a document
    #[arg(long, value_name = "A", default_value_t = Parameters::default().alpha)]
    alpha: f32,
    /// The prior weight of a word in a topic
    #[arg(long, value_name = "B", default_value_t = Parameters::default().beta)]
    beta: f32,
    /// How many threads to use [default: one for each core]
    #[arg(long, value_name = "N")]
    threads: Option<usize>,
    /// The same seed and number of threads give the same topics
    #[arg(long, value_name = "S", default_value_t = Parameters::default().seed)]
    seed: u64,
    /// How many words to show for each topic
    #[arg(long, value_name = "N", default_value_t = 10)]
    words: usize,
    /// Write each token's final topic to this file, one document a line
    #[arg(long, value_name = "FILE")]
    assignments: Option<PathBuf>,
    /// Print JSON, with each word's probability
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    files: Files,
}

pub fn run(args: Args) -> anyhow::Result<()> {
    let Args { topics, alpha, beta, iterations, seed, .. } = args;
    let cores = || thread::available_parallelism().map_or(1, NonZero::get).min(Parameters::MAX_THREADS);
    let parameters =
        Parameters { topics, alpha, beta, iterations, seed, threads: args.threads.unwrap_or_else(cores) };
    parameters.check()?;
    rayon::ThreadPoolBuilder::new().num_threads(parameters.threads).build_global()?;

    let (documents, inputs) =
        if args.tokenized { Documents::tokenized(&args.files)? } else { Documents::analysed(&args.files)? };
    ensure!(documents.corpus.tokens() > 0, "found no words to make topics of");
    let assignments = args.assignments.as_deref().map(|path| Output::create(path, &inputs)).transpose()?;

    let bar = progress::bar("Sampling", iterations as u64);
    let fit = fit(&documents.corpus, &parameters, |done| bar.set_position(done as u64))?;
    drop(bar);

    if let Some(file) = assignments {
        file.fill(|out| output::write_assignments(out, &fit, (!args.tokenized).then_some(&documents)))?;
    }
    let summary = output::Summary::new(&fit.into_model(), &documents, args.words);
    let text = if args.json { serde_json::to_string(&summary)? + "\n" } else { summary.to_string() };
    Ok(io::stdout().write_all(text.as_bytes())?)
}
