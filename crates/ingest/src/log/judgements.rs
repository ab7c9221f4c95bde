use std::path::Path;

use crate::pass::{Halt, Pass};
use crate::syntax::Lines;
use crate::{Judgement, Problem, Record};

/// Reads TREC's `topic iteration document relevance`, with or without the iteration.
pub fn read(file: &Path, pass: &mut Pass) -> Result<(), Halt> {
    let mut lines = Lines::new(pass.open(file)?, file);
    while let Some((place, line)) = lines.next()? {
        let (reader, article, relevance) = match line.split_whitespace().take(5).collect::<Vec<_>>()[..] {
            [] => continue,
            [reader, article, relevance] | [reader, _, article, relevance] => (reader, article, relevance),
            _ => {
                return Err(place
                    .error(Problem::unexpected("`topic 0 article relevance`", line.trim()))
                    .into());
            }
        };
        let relevance = relevance.parse().map_err(|_| Problem::unexpected("an integer", relevance));
        pass.emit(Record::Judgement(Judgement {
            reader: place.check("topic", reader.parse())?,
            article: place.check("article", article.parse())?,
            relevance: place.check("relevance", relevance)?,
        }))?;
    }
    Ok(())
}
