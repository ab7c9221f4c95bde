use std::sync::Arc;

use newsvane_records::{Article, Id, Timestamp};
use serde::Serialize;

use crate::{Cursor, Reason, Signal};

/// The engine's answer: articles, best first.
#[derive(Clone, Debug, PartialEq)]
pub struct List {
    /// The page.
    pub items: Vec<Item>,
    /// Where the next page starts. There is none after an empty page, or for a ranking.
    pub cursor: Option<Cursor>,
}

/// One place in a list.
#[derive(Clone, Debug, PartialEq)]
pub struct Item {
    /// The article's id.
    pub id: Id,
    /// The article without its body; none in a ranking if it is unknown or cannot be shown.
    pub article: Option<Arc<Article>>,
    /// When it was published, or else first seen.
    pub date: Option<Timestamp>,
    /// The method's score. Scores compare only within one page.
    pub score: f32,
    /// Why it is here.
    pub reason: Reason,
    /// The same story from other sources.
    pub duplicates: Vec<Arc<Article>>,
    /// If asked for, what each signal added to the score, the largest first.
    pub contributions: Vec<Contribution>,
}

/// What one signal added to an item's lead over the average candidate, in log-odds.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Contribution {
    /// The signal.
    pub signal: Signal,
    /// What it added; negative if it counted against the item.
    pub value: f32,
}
