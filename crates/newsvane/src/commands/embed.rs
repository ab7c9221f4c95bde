use std::collections::HashMap;
use std::io::{self, BufWriter, Write};

use anyhow::bail;
use indicatif::HumanCount;
use newsvane_encoder::{Cache, Encoder, Model};
use newsvane_ingest::{Provenance, Record};
use newsvane_records::{Article, Embedding};
use rayon::prelude::*;
use serde::Serialize;

use crate::files::Files;
use crate::model::Choice;
use crate::progress;

/// A batch ends with this many articles for each core, or with this many bytes of them.
const ARTICLES_PER_CORE: usize = 128;
const BATCH_BYTES: usize = 32 << 20;

/// A core takes this many texts at a time.
const SHARE: usize = 16;

/// How many texts' vectors are remembered. With the default model they take 80 MB.
const REMEMBERED: usize = 50_000;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    choice: Choice,
    #[command(flatten)]
    files: Files,
}

/// An article as `export` writes it.
#[derive(Serialize)]
struct Line {
    #[serde(flatten)]
    article: Article,
    #[serde(flatten)]
    provenance: Provenance,
}

pub fn run(args: Args) -> anyhow::Result<()> {
    let source = args.files.open()?;
    let encoder = match (Cache::of_user().load(&args.choice.model)?, args.choice.model) {
        (Some(encoder), _) => encoder,
        (None, Model::None) => {
            bail!("the model is `none`, so nothing can be embedded: name another with --model")
        }
        (None, _) => bail!("there is no model yet: run `newsvane model fetch`, or name one with --model"),
    };
    let mut printer =
        Printer { encoder, remembered: quick_cache::unsync::Cache::new(REMEMBERED), embedded: 0 };

    let reading = source.progress();
    let bar = progress::bytes("Embedding", reading.total());
    let (mut batch, mut bytes) = (Vec::new(), 0);
    let summary = source.read(|record| {
        let Record::Article { mut article, provenance } = record else { return Ok(()) };
        // One that came with it may be from another space.
        article.embedding = None;
        bytes += serde_json::to_vec(&article)?.len();
        batch.push(Line { article, provenance });
        if batch.len() >= ARTICLES_PER_CORE * rayon::current_num_threads() || bytes >= BATCH_BYTES {
            printer.print(std::mem::take(&mut batch))?;
            bytes = 0;
            bar.set_position(reading.done());
        }
        anyhow::Ok(())
    })?;
    printer.print(batch)?;
    drop(bar);

    summary.notices.iter().for_each(|notice| eprintln!("note: {notice}"));
    eprintln!(
        "Embedded {} texts for {} articles",
        HumanCount(printer.embedded),
        HumanCount(summary.articles)
    );
    Ok(())
}

struct Printer {
    encoder: Encoder,
    /// By the hash of the text.
    remembered: quick_cache::unsync::Cache<blake3::Hash, Embedding>,
    embedded: u64,
}

impl Printer {
    fn print(&mut self, mut batch: Vec<Line>) -> anyhow::Result<()> {
        self.embed(&mut batch)?;
        let mut out = BufWriter::new(io::stdout().lock());
        for line in &batch {
            // As an error of I/O, a closed pipe is known for what it is.
            serde_json::to_writer(&mut out, line).map_err(io::Error::from)?;
            out.write_all(b"\n")?;
        }
        Ok(out.flush()?)
    }

    fn embed(&mut self, batch: &mut [Line]) -> anyhow::Result<()> {
        let mut waiting: HashMap<String, Vec<&mut Line>> = HashMap::new();
        for line in batch {
            let Some(text) = line.article.gist() else { continue };
            line.article.embedding = self.remembered.get(&blake3::hash(text.as_bytes())).cloned();
            if line.article.embedding.is_none() {
                waiting.entry(text).or_default().push(line);
            }
        }
        let (texts, lines): (Vec<_>, Vec<_>) = waiting.into_iter().unzip();
        let shares = texts.par_chunks(SHARE).map(|share| self.encoder.embed(share));
        let vectors = shares.collect::<Result<Vec<_>, _>>()?.into_iter().flatten().map(Embedding::try_from);
        for ((text, lines), vector) in texts.iter().zip(lines).zip(vectors) {
            let vector = vector?;
            lines.into_iter().for_each(|line| line.article.embedding = Some(vector.clone()));
            self.remembered.insert(blake3::hash(text.as_bytes()), vector);
            self.embedded += 1;
        }
        Ok(())
    }
}
