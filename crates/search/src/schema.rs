//! What is indexed of an article.

use std::panic;

use newsvane_records::DatedArticle;
use newsvane_text::SearchTerm;
use tantivy::TantivyDocument;
use tantivy::schema::{FAST, Field, INDEXED, IndexRecordOption, Schema, TextFieldIndexing, TextOptions};

use crate::tokens::{Decoder, encode};

/// How much is searched of the title, and of the rest. It bounds the memory that one article can take.
const TEXT_CHARACTERS: usize = 20_000;

/// The names of the columns that a search reads.
pub(crate) const KEY: &str = "key";
pub(crate) const DATE: &str = "date";

#[derive(Clone, Copy)]
pub(crate) struct Fields {
    /// The fingerprint of the article's id.
    pub key: Field,
    date: Field,
    pub generation: Field,
    /// Each feed that carries the article.
    pub feed: Field,
    /// Whether none does.
    pub is_public: Field,
    /// The title, tags, summary and body. This decides whether an article is found.
    pub text: Field,
    /// The title again, which adds to the score.
    pub title: Field,
}

impl Fields {
    pub fn with_schema() -> (Self, Schema) {
        let indexing = TextFieldIndexing::default()
            .set_tokenizer(Decoder::NAME)
            .set_index_option(IndexRecordOption::WithFreqsAndPositions);
        let words = TextOptions::default().set_indexing_options(indexing);
        let mut schema = Schema::builder();
        let fields = Self {
            key: schema.add_u64_field(KEY, INDEXED | FAST),
            date: schema.add_i64_field(DATE, FAST),
            generation: schema.add_i64_field("generation", INDEXED),
            feed: schema.add_i64_field("feed", INDEXED),
            is_public: schema.add_bool_field("is_public", INDEXED),
            text: schema.add_text_field("text", words.clone()),
            title: schema.add_text_field("title", words),
        };
        (fields, schema.build())
    }

    /// There is none for an article that has no terms, or on which `analyse` panics.
    pub fn document(
        &self,
        dated: &DatedArticle,
        generation: i64,
        analyse: fn(&str) -> Vec<SearchTerm>,
    ) -> Option<TantivyDocument> {
        let Ok((title, parts)) = panic::catch_unwind(|| encode_texts(dated, analyse)) else {
            tracing::error!(article = %dated.article.id, "analysis panicked, so search will not find this");
            return None;
        };
        if title.is_empty() && parts.is_empty() {
            return None;
        }
        let mut document = TantivyDocument::new();
        document.add_u64(self.key, dated.article.id.fingerprint());
        document.add_i64(self.date, dated.date().millis());
        document.add_i64(self.generation, generation);
        document.add_bool(self.is_public, dated.feeds.is_empty());
        dated.feeds.iter().for_each(|feed| document.add_i64(self.feed, feed.0));
        document.add_text(self.title, &title);
        // As values of their own, which tantivy keeps a position apart.
        document.add_text(self.text, &title);
        parts.iter().for_each(|part| document.add_text(self.text, part));
        Some(document)
    }
}

/// The title, and each other part that has terms.
fn encode_texts(dated: &DatedArticle, analyse: fn(&str) -> Vec<SearchTerm>) -> (String, Vec<String>) {
    let article = &dated.article;
    let title = article.title.as_deref().map(|title| encode(&analyse(start_of(title, TEXT_CHARACTERS))));
    let mut parts = Vec::new();
    let mut room = TEXT_CHARACTERS;
    for part in article.tags.iter().chain(article.summary.as_deref()).chain(article.body.as_deref()) {
        let taken = start_of(part, room);
        if !taken.is_empty() {
            room -= taken.chars().count();
            parts.push(encode(&analyse(taken)));
        }
    }
    parts.retain(|part| !part.is_empty());
    (title.unwrap_or_default(), parts)
}

fn start_of(text: &str, characters: usize) -> &str {
    text.char_indices().nth(characters).map_or(text, |(end, _)| &text[..end])
}

#[cfg(test)]
mod tests {
    use newsvane_records::{Article, Timestamp};
    use newsvane_text::search_terms;

    use super::*;

    #[test]
    fn an_article_with_no_terms_or_whose_analysis_panics_has_no_document() {
        let fragile = |text: &str| if text == "poison" { panic!("a bug") } else { search_terms(text) };
        let has_document = |body: &str| {
            let article = Article { body: Some(body.into()), ..Article::new(1.into()) };
            let dated = DatedArticle::new(article, Timestamp::MIN);
            Fields::with_schema().0.document(&dated, 0, fragile).is_some()
        };
        assert_eq!(["poison", "ferry", "the?"].map(has_document), [false, true, false]);
    }
}
