//! A made-up newsroom. Its outlets, stories and readers are all invented for this demo.

use anyhow::Context;
use newsvane_records::{Article, Id, Kind, Timestamp};
use newsvane_service::NewEvent;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

/// Category, source, title and summary.
const ARTICLES: &str = include_str!("articles.tsv");

const READERS: usize = 120;
const HOUR: f64 = 3600.0;

pub struct Newsroom {
    pub articles: Vec<Article>,
    pub events: Vec<NewEvent>,
}

impl Newsroom {
    /// The stories of the two days before `now`, and what simulated readers read of them.
    pub fn at(now: Timestamp) -> anyhow::Result<Self> {
        let mut random = Xoshiro256PlusPlus::seed_from_u64(1);
        let dated =
            |(k, line)| article(k + 1, line, now.plus_seconds(-random.random_range(2.0..48.0) * HOUR));
        let articles: Vec<_> = ARTICLES.lines().enumerate().map(dated).collect::<anyhow::Result<_>>()?;
        let mut events = Vec::new();
        for k in 1..=READERS {
            simulate(&format!("simulated-{k}").parse()?, &articles, now, &mut random, &mut events);
        }
        Ok(Self { articles, events })
    }
}

fn article(number: usize, line: &str, published: Timestamp) -> anyhow::Result<Article> {
    let fields: Vec<_> = line.split('\t').map(String::from).collect();
    let [category, source, title, summary] = fields.try_into().ok().context("a story has four fields")?;
    Ok(Article {
        language: Some(if source.is_ascii() { "en" } else { "zh" }.into()),
        title: Some(title),
        summary: Some(summary),
        source: Some(source),
        published: Some(published),
        attributes: [("made_up", true)].into(),
        categories: [&category].into(),
        ..Article::new(format!("{category}-{number}").parse()?)
    })
}

/// A reader keeps to one language, and mostly to two subjects.
fn simulate(
    reader: &Id,
    articles: &[Article],
    now: Timestamp,
    random: &mut Xoshiro256PlusPlus,
    events: &mut Vec<NewEvent>,
) {
    let favourites: Vec<_> = articles.sample(random, 2).collect();
    for article in articles.iter().filter(|article| article.language == favourites[0].language) {
        let is_liked = favourites.iter().any(|favourite| favourite.categories == article.categories);
        if random.random_bool(if is_liked { 0.65 } else { 0.03 }) {
            let age = now.seconds_since(article.published.unwrap_or(now));
            let time = Some(now.plus_seconds(-age * random.random::<f64>()));
            events.push(NewEvent {
                time,
                ..NewEvent::new(Some(reader.clone()), article.id.clone(), Kind::Read)
            });
        }
    }
}
