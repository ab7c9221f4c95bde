//! Cases out and predictions in, as JSON lines, so that any other system can join a comparison.

use std::io::{self, BufRead, Write};

use newsvane_records::{Id, Timestamp};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{Answers, Case, Cases, Question};
use crate::log::ArticleNumber;
use crate::{Error, Log};

/// A question without its answer.
#[derive(Serialize)]
struct WrittenCase {
    case: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    reader: Option<Id>,
    time: Timestamp,
    /// How many articles to recommend.
    #[serde(skip_serializing_if = "Option::is_none")]
    count: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    list: Option<Id>,
    /// The articles to reorder.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    shown: Vec<Id>,
    /// Under `last-five`, the reader's reads that may be learnt from.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    history: Vec<Id>,
}

#[derive(Serialize, Deserialize)]
struct Prediction {
    /// Data frames write a whole number as `0`, `0.0` or `"0"`.
    case: Value,
    /// Best first.
    articles: Vec<Id>,
}

impl Cases<'_> {
    pub fn write(&self, out: impl Write) -> io::Result<()> {
        let log = self.log;
        let mut histories = vec![Vec::new(); log.reader_count()];
        if matches!(self.question, Question::LastFive { .. }) {
            for (reader, article) in self.rows.iter().filter_map(|row| Some((row.reader?, row.article))) {
                histories[reader.index()].push(article);
            }
        }
        let lines = self.cases.iter().enumerate().map(|(number, case)| WrittenCase {
            case: number,
            reader: case.reader.map(|reader| log.reader_id(reader)),
            time: case.time,
            count: self.question.count(),
            list: case.list.map(|list| log.list_id(list)),
            shown: log.ids(&case.shown),
            history: case.reader.map(|reader| log.ids(&histories[reader.index()])).unwrap_or_default(),
        });
        write_lines(lines, out)
    }

    /// Reads one prediction for each case, in any order.
    pub fn read_predictions(&self, input: impl BufRead) -> Result<Answers, Error> {
        let mut answers = vec![None; self.len()];
        for (line, text) in (1..).zip(input.lines()) {
            let taken =
                text.map_err(|error| error.to_string()).and_then(|text| self.take(&text, &mut answers));
            taken.map_err(|problem| Error::Prediction { line, problem })?;
        }
        if let Some(first) = answers.iter().position(Option::is_none) {
            let missing = answers.iter().filter(|answer| answer.is_none()).count();
            return Err(Error::Unanswered { missing, cases: self.len(), first });
        }
        Ok(answers.into_iter().flatten().collect())
    }

    fn take(&self, line: &str, answers: &mut [Option<Vec<ArticleNumber>>]) -> Result<(), String> {
        let line = line.trim_start_matches('\u{feff}').trim();
        if line.is_empty() {
            return Ok(());
        }
        let Prediction { case: written, articles } = serde_json::from_str(line).map_err(without_line)?;
        let number = whole_number(&written).filter(|&number| number < self.len());
        let number = number.ok_or_else(|| format!("there is no case {written}"))?;
        match answers[number].replace(self.checked(&self.cases[number], &articles)?) {
            Some(_) => Err(format!("case {number} was already answered")),
            None => Ok(()),
        }
    }

    fn checked(&self, case: &Case, articles: &[Id]) -> Result<Vec<ArticleNumber>, String> {
        let number = |id: &Id| {
            self.log.number_of(id).ok_or_else(|| format!("the log has no article {:?}", id.as_str()))
        };
        let list = articles.iter().map(number).collect::<Result<Vec<_>, _>>()?;
        let mut sorted = list.clone();
        sorted.sort_unstable();
        if let Some(pair) = sorted.windows(2).find(|pair| pair[0] == pair[1]) {
            return Err(format!("article {:?} is listed twice", self.log.article(pair[0]).id.as_str()));
        }
        let is_reordering = list.len() == case.shown.len()
            && case.shown.iter().all(|shown| sorted.binary_search(shown).is_ok());
        if matches!(self.question, Question::ShownList) && !is_reordering {
            return Err("the articles must be exactly those that the case shows".into());
        }
        Ok(list)
    }
}

fn whole_number(value: &Value) -> Option<usize> {
    let number = value.as_f64().or_else(|| value.as_str()?.parse().ok())?;
    (number >= 0.0 && number.fract() == 0.0).then_some(number as usize)
}

/// The parser sees one line at a time, and so would call each of them line 1.
fn without_line(error: serde_json::Error) -> String {
    let column = error.column();
    error.to_string().replace(&format!("at line 1 column {column}"), &format!("(column {column})"))
}

/// Writes a contender's lists in the format of predictions.
pub(crate) fn write_answers(log: &Log, answers: &Answers, out: impl Write) -> io::Result<()> {
    write_lines(
        answers
            .iter()
            .enumerate()
            .map(|(case, list)| Prediction { case: case.into(), articles: log.ids(list) }),
        out,
    )
}

fn write_lines(lines: impl Iterator<Item = impl Serialize>, mut out: impl Write) -> io::Result<()> {
    for line in lines {
        serde_json::to_writer(&mut out, &line)?;
        out.write_all(b"\n")?;
    }
    out.flush()
}
