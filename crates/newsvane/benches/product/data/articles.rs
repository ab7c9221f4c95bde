//! Articles, each made from its number. Later numbers are published later.

use newsvane_records::Timestamp;
use rand::RngExt;
use serde_json::{Value, json};

use super::{SPAN, Stream, TOPICS, World};

/// The id of the article whose body is 1 MB.
pub const LONG_ARTICLE: &str = "long";
const LONG_BYTES: usize = 1_000_000;
const CATEGORIES: [&str; 10] =
    ["world", "politics", "business", "markets", "science", "health", "sport", "culture", "travel", "local"];
const SOURCES_A_LANGUAGE: u64 = 18;
/// One article in this many is another source's version of the one before.
const RETOLD_EVERY: u64 = 20;

pub fn article_id(number: u64) -> String {
    format!("a{number}")
}

pub fn topic_of(number: u64) -> u64 {
    Stream::Story.of(story_of(number)).random_range(0..TOPICS)
}

fn story_of(number: u64) -> u64 {
    number - u64::from(number % RETOLD_EVERY == 1)
}

impl World {
    /// An article of about 350 words. One that is numbered past the log's has no date, and so is new.
    pub fn article(&self, number: u64) -> Value {
        self.article_of(number, Stream::Article.of(story_of(number)).random_range(8..28))
    }

    pub fn long_article(&self) -> Value {
        let mut article = self.article_of(self.size.articles() - 2, LONG_BYTES / 50);
        let body = article["body"].as_str().unwrap();
        article["body"] = body[..body.floor_char_boundary(LONG_BYTES)].into();
        article["id"] = LONG_ARTICLE.into();
        article
    }

    pub(super) fn latest_article_at(&self, time: Timestamp) -> u64 {
        let share = 1.0 - self.end.seconds_since(time).max(0.0) / SPAN;
        ((share * self.size.articles() as f64) as u64).saturating_sub(1)
    }

    fn article_of(&self, number: u64, sentences: usize) -> Value {
        let (story, topic) = (story_of(number), topic_of(number));
        let vocabulary = self.vocabulary(topic);
        let retelling = (story != number).then(|| Stream::Article.of(number));
        let mut writer = vocabulary.writer(topic, Stream::Story.of(story), retelling);
        let source = format!("made-up-{}-{}", vocabulary.language, number % SOURCES_A_LANGUAGE);
        let age = SPAN * (1.0 - (number + 1) as f64 / self.size.articles() as f64);
        json!({
            "id": article_id(number),
            "title": writer.phrase(10),
            "summary": writer.prose(2),
            "body": writer.prose(sentences),
            "url": format!("https://{source}.example/{number}"),
            "source": source,
            "language": vocabulary.language,
            "categories": [CATEGORIES[topic as usize % CATEGORIES.len()]],
            "published": (age >= 0.0).then(|| self.end.plus_seconds(-age)),
            "attributes": {"access": if number.is_multiple_of(5) { "paid" } else { "free" }},
        })
    }
}
