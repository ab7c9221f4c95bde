//! Caixin's log: a row for each read, which repeats the article in full.

use std::path::{Path, PathBuf};

use foldhash::HashMap;
use newsvane_records::{Article, Id};

use super::gather;
use crate::Error;
use crate::pass::{Halt, Pass};
use crate::source::Reader;
use crate::syntax::{Lines, spreadsheet};

pub struct Caixin(Vec<PathBuf>);

impl Caixin {
    pub fn find(paths: &[PathBuf]) -> Result<Self, Error> {
        let is_log =
            |name: &str| (name.ends_with(".txt") || name.ends_with(".tsv")) && !name.starts_with("readme");
        gather(paths, 0, ".txt files", is_log).map(Self)
    }
}

impl Reader for Caixin {
    fn files(&self) -> Vec<&Path> {
        self.0.iter().map(PathBuf::as_path).collect()
    }

    fn read(&self, pass: &mut Pass) -> Result<(), Halt> {
        // An article is given again only when a row knows more of its fields.
        let mut fields_known: HashMap<Id, usize> = HashMap::default();
        for file in &self.0 {
            let mut lines = Lines::new(pass.open(file)?, file);
            while let Some((place, cells)) = lines.next_tabbed(6)? {
                let cell =
                    |column: usize| Some(cells[column]).filter(|&cell| !cell.is_empty() && cell != "NULL");
                let reader = place.check("reader", spreadsheet::id(cell(0).unwrap_or_default()))?;
                let id = place.check("article", spreadsheet::id(cell(1).unwrap_or_default()))?;
                let time = place.check("time", pass.calendar.parse(cells[2]))?;
                // A body may hold tabs, so the date is counted from the end.
                let last = cells.iter().rposition(|cell| !cell.is_empty()).unwrap_or(0).max(5);
                let known = [3, 4, last].into_iter().filter_map(cell).count();
                if fields_known.get(&id).is_none_or(|&before| known > before) {
                    fields_known.insert(id.clone(), known);
                    let published = cell(last).map(|text| pass.calendar.parse(text)).transpose();
                    pass.emit(Article {
                        title: cell(3).map(String::from),
                        body: cell(4).map(|_| cells[4..last].join(" ")),
                        published: place.check("published", published)?,
                        language: Some("zh".into()),
                        ..Article::new(id.clone())
                    })?;
                }
                pass.emit_read(&reader, id, time)?;
            }
        }
        Ok(())
    }
}
