//! From files to a corpus.

use std::path::PathBuf;

use anyhow::{Context, ensure};
use compact_str::CompactString;
use foldhash::HashMap;
use newsvane_ingest::{Error, Format, Record, Source, is_plain_text, read_lines};
use newsvane_topics::Corpus;

use super::analysis::{Text, analyse};
use crate::files::Files;
use crate::progress;

/// A corpus, and how to show its words.
pub struct Documents {
    pub corpus: Corpus,
    /// Indexed by word id.
    pub words: Vec<CompactString>,
}

impl Documents {
    /// One document a line, cut at spaces, and the files that were read.
    pub fn tokenized(files: &Files) -> anyhow::Result<(Self, Vec<PathBuf>)> {
        let (mut corpus, mut words) = (Corpus::new(), Vec::new());
        let mut ids = HashMap::<CompactString, u32>::default();
        let mut id_of = |token: &str| {
            ids.get(token).copied().unwrap_or_else(|| {
                let id = words.len() as u32;
                words.push(token.into());
                ids.insert(token.into(), id);
                id
            })
        };
        each_line(files, |line| corpus.push(line.split_whitespace().map(&mut id_of)))?;
        Ok((Self { corpus, words }, files.paths.clone()))
    }

    /// Articles, or lines of plain text, cut into words as the recommender cuts them, and the files that were read.
    pub fn analysed(files: &Files) -> anyhow::Result<(Self, Vec<PathBuf>)> {
        let plain = files.paths.iter().filter(|path| is_plain_text(path)).count();
        // Some data sets are published as `.txt` files too.
        let (texts, inputs) = if plain == 0 || files.format != Format::Log {
            let source =
                files.open().context("cannot read articles (plain text needs a name that ends in .txt)")?;
            (articles(&source)?, source.files().into_iter().map(PathBuf::from).collect())
        } else {
            ensure!(plain == files.paths.len(), "give either .txt files or files of articles, not both");
            let mut texts = Vec::new();
            each_line(files, |line| texts.push(Text { text: line.into(), language: None }))?;
            (texts, files.paths.clone())
        };
        Ok((analyse(&texts), inputs))
    }
}

fn each_line(files: &Files, mut sink: impl FnMut(&str)) -> Result<(), Error> {
    let counter = progress::counter("Reading");
    let mut counted = |line: &str| {
        counter.inc(1);
        sink(line);
    };
    files.paths.iter().try_for_each(|path| read_lines(path, files.encoding, &mut counted))
}

/// In the order of the files. An article that comes again replaces the earlier one in its place.
fn articles(source: &Source) -> anyhow::Result<Vec<Text>> {
    let counter = progress::counter("Reading");
    let (mut texts, mut places) = (Vec::new(), HashMap::default());
    let summary = source.read(|record| {
        if let Record::Article { article, .. } = record {
            counter.inc(1);
            let fields = [&article.title, &article.summary, &article.body].map(Option::as_deref);
            let parts = fields.into_iter().flatten().chain(article.tags.iter());
            let text = Text { text: parts.collect::<Vec<_>>().join("\n"), language: article.language };
            let place = *places.entry(article.id).or_insert(texts.len());
            match texts.get_mut(place) {
                Some(earlier) => *earlier = text,
                None => texts.push(text),
            }
        }
        Ok::<_, Error>(())
    })?;
    drop(counter);
    summary.notices.iter().for_each(|notice| eprintln!("note: {notice}"));
    Ok(texts)
}
