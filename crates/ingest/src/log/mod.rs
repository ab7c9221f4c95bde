//! newsvane's own format: articles, events and choices as tables or JSON, and TREC judgements.

mod field;
pub(crate) mod judgements;
mod layout;
mod row;
mod value;
mod write;

use std::path::{Path, PathBuf};

pub use field::ColumnMap;
pub use write::LogWriter;

use self::field::Field;
use self::layout::{Columns, Layout};
use self::row::{Row, Values};
use crate::input::{children, plain_name};
use crate::pass::{Halt, Pass};
use crate::source::Reader;
use crate::syntax::json::Objects;
use crate::syntax::{Cells, Decimals, Lines, Splitter};
use crate::{Error, Notice, Options, Problem};

const STEMS: [&str; 3] = ["articles", "events", "state"];
const EXTENSIONS: [&str; 5] = ["jsonl", "ndjson", "json", "csv", "tsv"];
const SHAPES_KEPT: usize = 15;

pub(crate) struct Log {
    rows: Vec<(PathBuf, Layout)>,
    judgements: Vec<PathBuf>,
    empty: Vec<PathBuf>,
}

impl Log {
    pub fn find(paths: &[PathBuf], options: &Options) -> Result<Self, Error> {
        let mut log = Self { rows: Vec::new(), judgements: Vec::new(), empty: Vec::new() };
        for path in paths {
            let files =
                if path.is_dir() { files_in(path, !options.map.is_empty())? } else { vec![path.clone()] };
            if files.is_empty() {
                return Err(Problem::NotALog.in_file(path));
            }
            for file in files {
                if is_judgements(&file) {
                    log.judgements.push(file);
                } else if let Some(layout) = Layout::of(&file, options)? {
                    log.rows.push((file, layout));
                } else if !plain_name(&file).starts_with("state.") {
                    log.empty.push(file);
                }
            }
        }
        log.rows.sort_by_key(|(_, layout)| layout.content);
        Ok(log)
    }
}

fn is_judgements(file: &Path) -> bool {
    plain_name(file).ends_with(".qrels")
}

/// The files with a log's own names or, if there are none and `any_name` is set, every table and JSON file.
fn files_in(folder: &Path, any_name: bool) -> Result<Vec<PathBuf>, Error> {
    let stem = |file: &Path| {
        let name = plain_name(file);
        name.rsplit_once('.')
            .filter(|(_, extension)| EXTENSIONS.contains(extension))
            .map(|(stem, _)| stem.into())
    };
    let has_own_name = |file: &Path| stem(file).is_some_and(|stem: String| STEMS.contains(&&*stem));
    let mut files = children(folder)?;
    let take_all = any_name && !files.iter().any(|file| has_own_name(file));
    files.retain(|file| is_judgements(file) || has_own_name(file) || (take_all && stem(file).is_some()));
    Ok(files)
}

impl Reader for Log {
    fn files(&self) -> Vec<&Path> {
        self.rows.iter().map(|(file, _)| file).chain(&self.judgements).map(PathBuf::as_path).collect()
    }

    fn read(&self, pass: &mut Pass) -> Result<(), Halt> {
        self.empty.iter().for_each(|file| pass.notify(Notice::Empty(file.clone())));
        for (file, layout) in &self.rows {
            pass.decimals = Decimals::default();
            match layout.delimiter {
                Some(delimiter) => read_table(file, layout, delimiter, pass)?,
                None => read_json(file, layout, pass)?,
            }
        }
        self.judgements.iter().try_for_each(|file| judgements::read(file, pass))
    }
}

fn read_table(file: &Path, layout: &Layout, delimiter: u8, pass: &mut Pass) -> Result<(), Halt> {
    let columns = &layout.columns;
    columns.ignored().for_each(|name| pass.ignore(name));
    let mut lines = Lines::new(pass.open(file)?, file);
    for _ in 0..layout.line {
        lines.next()?;
    }
    let expected = columns.names.len();
    // People leave off empty cells at the end of a row, but a row that stops before its time was cut,
    // and a lone cell is a note under the table.
    let least = columns.position(Field::Time).map_or(0, |column| column + 1).max(expected.min(2));
    let (mut splitter, mut cells) = (Splitter::new(delimiter), Cells::default());
    while let Some(place) = splitter.next_row(&mut lines, &mut cells)? {
        if cells.len() < least || cells.iter().skip(expected).any(|cell| !cell.is_empty()) {
            return Err(place.error(Problem::ColumnCount { expected, found: cells.len() }).into());
        }
        // Files that were joined end to end repeat their header.
        if !cells.iter().eq(&columns.names) {
            let record =
                Row { place, columns, values: Values::Table(&cells) }.record(layout.content, pass)?;
            pass.emit_from(record, Some(place))?;
        }
    }
    Ok(())
}

fn read_json(file: &Path, layout: &Layout, pass: &mut Pass) -> Result<(), Halt> {
    let mut objects = Objects::new(pass.open(file)?, file, pass.options.json_bytes);
    // Matching names to fields is slow, and a file's objects come in few shapes.
    let mut shapes: Vec<Columns> = Vec::new();
    while let Some((place, object)) = objects.next()? {
        let keys = || object.0.iter().map(|(key, _)| &*key.0);
        let shape = match shapes.iter().position(|shape| keys().eq(&shape.names)) {
            Some(shape) => shape,
            None => {
                let columns = Columns::new(
                    keys().map(String::from).collect(),
                    layout.content,
                    &pass.options.map,
                    place,
                )?;
                columns.ignored().for_each(|name| pass.ignore(name));
                shapes.truncate(SHAPES_KEPT);
                shapes.push(columns);
                shapes.len() - 1
            }
        };
        let row = Row { place, columns: &shapes[shape], values: Values::Json(&object) };
        let record = row.record(layout.content, pass)?;
        pass.emit_from(record, Some(place))?;
    }
    Ok(())
}
