use std::fmt::Display;
use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use newsvane_records::{Article, Event};
use serde::Serialize;

use super::field::Field;
use crate::error::InFile;
use crate::syntax::spreadsheet::{GUARD, is_unknown, needs_guard};
use crate::{Error, Problem, Provenance, State};

const NAMES: [&str; 3] = ["articles.jsonl", "events.csv", "state.jsonl"];

/// Writes a log that reads back as the same records.
///
/// The files take their names only at [`finish`](Self::finish), so an export that fails leaves
/// nothing that passes for a whole log, and spoils no earlier one.
pub struct LogWriter {
    articles: Output,
    events: Output,
    states: Output,
}

impl LogWriter {
    /// Starts a log in `folder`, which is made if need be. An earlier export there is replaced.
    pub fn create(folder: impl AsRef<Path>) -> Result<Self, Error> {
        let folder = folder.as_ref();
        fs::create_dir_all(folder).in_file(folder)?;
        let is_ours =
            |file: &PathBuf| super::is_judgements(file) || NAMES.iter().any(|name| file.ends_with(name));
        if let Some(other) = super::files_in(folder, false)?.iter().find(|file| !is_ours(file)) {
            return Err(Problem::WouldOverwrite.in_file(other));
        }
        let [articles, events, states] = NAMES.map(|name| Output::create(folder, name));
        let mut log = Self { articles: articles?, events: events?, states: states? };
        let header: Vec<_> = Field::OF_EVENT.iter().map(|field| field.column()).collect();
        log.events.line(|out| out.write_all(header.join(",").as_bytes()))?;
        Ok(log)
    }

    /// Adds an article, with how it came to the store.
    pub fn article(&mut self, article: &Article, provenance: Provenance) -> Result<(), Error> {
        #[derive(Serialize)]
        struct Line<'a> {
            #[serde(flatten)]
            article: &'a Article,
            #[serde(flatten)]
            provenance: Provenance,
        }
        self.articles.json(&Line { article, provenance })
    }

    /// Adds an event.
    pub fn event(&mut self, event: &Event) -> Result<(), Error> {
        let Event { reader, article, kind, time, list, placement, seconds, position, id, uncounted } = event;
        self.events.line(|out| {
            write_cell(out, reader.as_deref())?;
            write_cell(out, Some(article))?;
            write!(out, "{time},{},", kind.name())?;
            write_cell(out, list.as_deref())?;
            write_cell(out, placement.as_deref())?;
            write_number(out, *seconds)?;
            write_number(out, *position)?;
            match id {
                // Bare, it would be read as no id.
                Some(id) if is_unknown(id) => write!(out, r#""=""{id}""","#)?,
                _ => write_cell(out, id.as_deref())?,
            }
            out.write_all(if *uncounted { b"true" } else { b"" })
        })
    }

    /// Adds a choice.
    pub fn state(&mut self, state: &State) -> Result<(), Error> {
        self.states.json(state)
    }

    /// Puts the files on disk under their names.
    pub fn finish(self) -> Result<(), Error> {
        let mut outputs = [self.articles, self.events, self.states];
        for Output { file, path, .. } in &mut outputs {
            file.flush().and_then(|()| file.get_ref().sync_all()).in_file(path)?;
        }
        outputs.iter().try_for_each(|output| fs::rename(&output.draft, &output.path).in_file(&output.path))
    }
}

/// Writes text and a comma. The quotes also cover marks that some spreadsheets split at, and outer spaces.
fn write_cell(out: &mut impl Write, text: Option<&str>) -> io::Result<()> {
    let text = text.unwrap_or_default();
    let guard = String::from_iter(needs_guard(text).then_some(GUARD));
    if text.contains([',', '"', '\n', '\r', ';', '\t']) || text.trim() != text {
        write!(out, "\"{guard}{}\",", text.replace('"', "\"\""))
    } else {
        write!(out, "{guard}{text},")
    }
}

/// Writes a number and a comma.
fn write_number(out: &mut impl Write, number: Option<impl Display>) -> io::Result<()> {
    match number {
        Some(number) => write!(out, "{number},"),
        None => out.write_all(b","),
    }
}

struct Output {
    path: PathBuf,
    draft: PathBuf,
    file: BufWriter<File>,
}

impl Output {
    fn create(folder: &Path, name: &str) -> Result<Self, Error> {
        let (path, draft) = (folder.join(name), folder.join(format!("{name}.partial")));
        let mut options = File::options();
        // A log holds what people read, and perhaps keys, so it is as private as the store.
        #[cfg(unix)]
        std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
        let file =
            BufWriter::new(options.write(true).create(true).truncate(true).open(&draft).in_file(&path)?);
        Ok(Self { path, draft, file })
    }

    fn line(&mut self, write: impl FnOnce(&mut BufWriter<File>) -> io::Result<()>) -> Result<(), Error> {
        write(&mut self.file).and_then(|()| self.file.write_all(b"\n")).in_file(&self.path)
    }

    fn json(&mut self, value: &impl Serialize) -> Result<(), Error> {
        self.line(|out| Ok(serde_json::to_writer(out, value)?))
    }
}

impl Drop for Output {
    fn drop(&mut self) {
        // After `finish` there is no draft, and one that cannot be removed is never read.
        let _ = fs::remove_file(&self.draft);
    }
}
