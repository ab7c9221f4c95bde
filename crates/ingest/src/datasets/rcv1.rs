//! RCV1: one XML file a story, in folders or zip files, and TREC's judgements.

use std::fs::File;
use std::io::{BufReader, Cursor, Read};
use std::path::{Path, PathBuf};

use jiff::civil::{Date, date};
use newsvane_records::Article;
use zip::ZipArchive;

use super::gather;
use super::newswire::Newswire;
use crate::error::{InFile, Place};
use crate::input::{self, Expanding, plain_name, read_problem};
use crate::log::judgements;
use crate::pass::{Halt, Pass};
use crate::source::Reader;
use crate::syntax::Lines;
use crate::syntax::markup::{Document, declared_encoding};
use crate::{Encoding, Error, Problem, limits};

/// TREC 2002's filtering track trains on the stories before this day.
const FIRST_TEST_DAY: Date = date(1996, 10, 1);

/// Deep enough for a folder of discs that hold a folder for each day.
const FOLDER_DEPTH: usize = 4;

pub struct Rcv1(Vec<PathBuf>);

impl Rcv1 {
    pub fn find(paths: &[PathBuf]) -> Result<Self, Error> {
        let wanted = |name: &str| name.ends_with(".xml") || name.ends_with(".zip") || name.contains("qrel");
        gather(paths, FOLDER_DEPTH, ".xml, .zip or qrels files", wanted).map(Self)
    }
}

impl Reader for Rcv1 {
    fn files(&self) -> Vec<&Path> {
        self.0.iter().map(PathBuf::as_path).collect()
    }

    fn read(&self, pass: &mut Pass) -> Result<(), Halt> {
        let mut wire = Newswire::new(FIRST_TEST_DAY, pass);
        for file in &self.0 {
            match plain_name(file).rsplit('.').next() {
                Some("xml") => read_story(input::open_bytes(file, pass.progress)?, file, &mut wire, pass)?,
                Some("zip") => read_zip(file, &mut wire, pass)?,
                _ => judgements::read(file, pass)?,
            }
        }
        Ok(())
    }
}

fn read_zip(path: &Path, wire: &mut Newswire, pass: &mut Pass) -> Result<(), Halt> {
    let file = File::open(path).in_file(path)?;
    let size = file.metadata().in_file(path)?.len();
    let mut archive = ZipArchive::new(BufReader::new(file)).in_file(path)?;
    let mut allowance = input::expansion_allowance(size);
    for index in 0..archive.len() {
        let entry = archive.by_index(index).in_file(path)?;
        let inner =
            PathBuf::from(format!("{}/{}", path.display(), entry.name().in_file(path)?.escape_debug()));
        let name = plain_name(&inner);
        if name.ends_with(".xml") && !name.starts_with('.') {
            let mut bytes = Expanding { bytes: entry, allowance };
            read_story(&mut bytes, &inner, wire, pass)?;
            allowance = bytes.allowance;
        }
    }
    pass.progress.advance(size);
    Ok(())
}

fn read_story(bytes: impl Read, file: &Path, wire: &mut Newswire, pass: &mut Pass) -> Result<(), Halt> {
    let place = Place { file, line: 1 };
    let document = Document::parse(&read_whole(bytes, file, pass.options.encoding)?, place)?;
    let story = place.check("newsitem", document.root().first("newsitem").ok_or(Problem::Missing))?;
    let required = |name| place.check(name, story.attribute(name).ok_or(Problem::Missing));
    let paragraphs: Vec<String> =
        story.all("text").flat_map(|text| text.all("p")).filter_map(|p| p.text()).collect();
    let article = Article {
        // The title is the headline after a country's name.
        title: ["headline", "title"].into_iter().find_map(|name| story.first(name)?.text()),
        body: super::filled(&paragraphs.join("\n")),
        language: story.attribute("xml:lang"),
        published: Some(place.check("date", pass.calendar.parse(&required("date")?))?),
        ..Article::new(place.check("itemid", required("itemid")?.parse())?)
    };
    let topics = story
        .all("codes")
        .filter(|codes| codes.attribute("class").is_some_and(|class| class.starts_with("bip:topics")))
        .flat_map(|codes| codes.all("code").filter_map(|code| code.attribute("code")));
    wire.emit(article, topics.collect(), pass)
}

fn read_whole(story: impl Read, file: &Path, encoding: Option<Encoding>) -> Result<String, Error> {
    let mut bytes = Vec::new();
    story
        .take(limits::RECORD_BYTES as u64 + 1)
        .read_to_end(&mut bytes)
        .map_err(read_problem)
        .in_file(file)?;
    if bytes.len() > limits::RECORD_BYTES {
        return Err(Problem::TooLong(limits::RECORD_BYTES).in_file(file));
    }
    let encoding = encoding.or_else(|| declared_encoding(&bytes));
    let mut lines = Lines::new(input::buffered(input::decode(Cursor::new(bytes), encoding)), file);
    let mut text = String::new();
    while let Some((_, line)) = lines.next()? {
        text.push_str(line);
    }
    Ok(text)
}
