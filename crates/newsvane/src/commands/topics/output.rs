//! A fit as a table, as JSON and token by token.

use std::fmt;
use std::io::{self, Write};

use newsvane_topics::{Fit, Model};
use serde::Serialize;

use super::documents::Documents;
use crate::table::{Column, Table};

/// The topics, largest first.
#[derive(Serialize)]
pub struct Summary<'a> {
    documents: usize,
    tokens: usize,
    vocabulary: usize,
    topics: Vec<Topic<'a>>,
}

#[derive(Serialize)]
struct Topic<'a> {
    topic: usize,
    share: f32,
    words: Vec<Word<'a>>,
}

#[derive(Serialize)]
struct Word<'a> {
    word: &'a str,
    probability: f32,
}

impl<'a> Summary<'a> {
    pub fn new(model: &Model, Documents { corpus, words }: &'a Documents, shown: usize) -> Self {
        let word = |(id, probability): (u32, f32)| Word { word: &words[id as usize], probability };
        let describe = |topic| Topic {
            topic,
            share: model.topic_share(topic),
            words: model.top_words(topic, shown).into_iter().map(word).collect(),
        };
        let mut topics: Vec<_> = (0..model.topics()).map(describe).collect();
        topics.sort_by(|a, b| b.share.total_cmp(&a.share));
        // A blank line keeps its place in the assignments, but is no document.
        let documents = corpus.iter().filter(|tokens| !tokens.is_empty()).count();
        Self { documents, tokens: corpus.tokens(), vocabulary: words.len(), topics }
    }
}

impl fmt::Display for Summary<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { documents, tokens, vocabulary, topics } = self;
        let mut table = Table::new([Column::right("Topic"), Column::right("Share"), Column::left("Words")]);
        for Topic { topic, share, words } in topics {
            let words: Vec<_> = words.iter().map(|word| word.word).collect();
            table.row([topic.to_string(), format!("{:.1}%", 100.0 * share), words.join(" ")]);
        }
        write!(f, "{documents} documents, {tokens} tokens, {vocabulary} distinct words\n\n{table}")
    }
}

/// One document a line. With `documents`, each topic follows its word and a colon.
pub fn write_assignments(out: &mut impl Write, fit: &Fit, documents: Option<&Documents>) -> io::Result<()> {
    let mut words = documents
        .into_iter()
        .flat_map(|Documents { corpus, words }| corpus.iter().flatten().map(|&id| &words[id as usize]));
    let mut digits = itoa::Buffer::new();
    for topics in fit.assignments() {
        for (index, &topic) in topics.iter().enumerate() {
            if index > 0 {
                out.write_all(b" ")?;
            }
            if let Some(word) = words.next() {
                write!(out, "{word}:")?;
            }
            out.write_all(digits.format(topic).as_bytes())?;
        }
        out.write_all(b"\n")?;
    }
    Ok(())
}
