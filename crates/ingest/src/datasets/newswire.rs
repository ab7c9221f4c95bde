//! What the two Reuters collections share: labelled stories, split by date.

use jiff::civil::Date;
use newsvane_records::{Article, Timestamp};

use crate::pass::{Halt, Pass};
use crate::{Labels, Record};

/// Hands on a collection's stories, and notes whether they lie on both sides of its split.
pub struct Newswire {
    split: Option<Timestamp>,
    any_before: bool,
    any_after: bool,
}

impl Newswire {
    pub fn new(first_test_day: Date, pass: &Pass) -> Self {
        Self { split: pass.calendar.locate(first_test_day.into()), any_before: false, any_after: false }
    }

    pub fn emit(&mut self, article: Article, topics: Vec<String>, pass: &mut Pass) -> Result<(), Halt> {
        self.any_before |= article.published < self.split;
        self.any_after |= article.published >= self.split;
        pass.split_at(self.split.filter(|_| self.any_before && self.any_after));
        let labels = Labels { article: article.id.clone(), topics };
        pass.emit(article)?;
        if labels.topics.is_empty() { Ok(()) } else { pass.emit(Record::Labels(labels)) }
    }
}
