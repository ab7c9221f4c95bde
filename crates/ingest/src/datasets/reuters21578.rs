//! Reuters-21578: SGML files of a thousand stories each.

use std::path::{Path, PathBuf};

use jiff::civil::{Date, date};
use newsvane_records::{Article, Timestamp};

use super::gather;
use super::newswire::Newswire;
use crate::error::Place;
use crate::pass::{Halt, Pass};
use crate::source::Reader;
use crate::syntax::markup::{Document, Node};
use crate::syntax::{Calendar, Lines};
use crate::{Error, Notice, Problem, input, limits};

/// The ModLewis and ModApte splits both train on the stories before this day.
const FIRST_TEST_DAY: Date = date(1987, 4, 8);

pub struct Reuters21578(Vec<PathBuf>);

impl Reuters21578 {
    pub fn find(paths: &[PathBuf]) -> Result<Self, Error> {
        gather(paths, 1, "unpacked .sgm files", |name| name.ends_with(".sgm")).map(Self)
    }
}

impl Reader for Reuters21578 {
    fn files(&self) -> Vec<&Path> {
        self.0.iter().map(PathBuf::as_path).collect()
    }

    fn read(&self, pass: &mut Pass) -> Result<(), Halt> {
        let mut wire = Newswire::new(FIRST_TEST_DAY, pass);
        for file in &self.0 {
            // The set is ASCII, but for a stray byte of line noise that must not stop it from being read.
            let text = match pass.options.encoding {
                Some(_) => pass.open(file)?,
                None => input::open_noisy(file, pass.progress)?,
            };
            let (mut lines, mut is_noisy) = (Lines::new(text, file), false);
            while let Some((place, markup)) = next_story(&mut lines)? {
                if !is_noisy && markup.contains(char::REPLACEMENT_CHARACTER) {
                    is_noisy = true;
                    pass.notify(Notice::StrayBytes(file.clone(), place.line));
                }
                let document = Document::parse(&markup, place)?;
                let mut stories = document.root().all("REUTERS").peekable();
                place.check("REUTERS", stories.peek().ok_or(Problem::Missing))?;
                for story in stories {
                    let topics =
                        story.all("TOPICS").flat_map(|topics| topics.all("D")).filter_map(Node::text);
                    wire.emit(article(story, place, &pass.calendar)?, topics.collect(), pass)?;
                }
            }
        }
        Ok(())
    }
}

/// The lines up to the end of a story, or of the file.
fn next_story<'a>(lines: &mut Lines<'a>) -> Result<Option<(Place<'a>, String)>, Error> {
    let mut story = None;
    while let Some((place, line)) = lines.next()? {
        if story.is_none() && (line.trim().is_empty() || line.starts_with("<!DOCTYPE")) {
            continue;
        }
        let (start, markup) = story.get_or_insert((place, String::new()));
        markup.push_str(line);
        if markup.len() > limits::RECORD_BYTES {
            return Err(start.error(Problem::TooLong(limits::RECORD_BYTES)));
        }
        if line.trim_end().ends_with("</REUTERS>") {
            break;
        }
    }
    Ok(story)
}

fn article(story: Node, place: Place, calendar: &Calendar) -> Result<Article, Error> {
    let text = |name| story.first(name)?.text();
    // A story that was never parsed into parts has its text straight in this element; a brief has filler there.
    let unparsed = story.first("TEXT").filter(|text| text.attribute("TYPE").as_deref() == Some("UNPROC"));
    Ok(Article {
        title: text("TITLE"),
        body: text("BODY").or_else(|| unparsed?.text()),
        language: Some("en".into()),
        published: Some(place.check("DATE", time(&text("DATE").unwrap_or_default(), calendar))?),
        ..Article::new(place.check("NEWID", story.attribute("NEWID").unwrap_or_default().parse())?)
    })
}

/// Reads `26-FEB-1987 15:01:01.79` to the second. Noise may follow, and a few clocks are garbled.
fn time(text: &str, calendar: &Calendar) -> Result<Timestamp, Problem> {
    let (day, rest) = text.split_once(' ').unwrap_or((text, ""));
    let clock = rest.split(['.', ' ']).next().unwrap_or_default();
    calendar.parse(&format!("{day} {clock}")).or_else(|_| calendar.parse(day))
}
