//! Made-up news and made-up readers.

use newsvane_evaluate::{Log, LogBuilder};
use newsvane_records::{Article, Event, Id, Kind, Timestamp};
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

pub const SUBJECTS: [&str; 6] = [
    "harbour ship cargo dock crane tanker freight sailor",
    "election ballot senator campaign poll vote party mayor",
    "football goal striker league referee stadium coach match",
    "vaccine hospital nurse virus clinic doctor patient fever",
    "wheat harvest farmer drought barley tractor crop soil",
    "orchestra violin concert opera piano choir melody composer",
];

pub fn id(text: impl ToString) -> Id {
    text.to_string().parse().expect("the id is short")
}

/// Hours from the start of 2027.
pub fn hour(hours: usize) -> Timestamp {
    Timestamp::from_seconds(1_798_761_600 + 3600 * hours as i64)
}

pub fn event(reader: &str, article: impl ToString, kind: Kind, hours: usize, list: Option<&str>) -> Event {
    Event { list: list.map(id), ..Event::new(Some(id(reader)), id(article), kind, hour(hours)) }
}

/// Article `n` appears at hour `n`, on subject `n % 6`.
pub fn articles(count: usize) -> Vec<Article> {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(1);
    let article = |n: usize| {
        let words: Vec<_> = SUBJECTS[n % SUBJECTS.len()].split(' ').collect();
        let title = words.sample(&mut random, 4).copied().collect::<Vec<_>>().join(" ");
        Article { title: Some(title), published: Some(hour(n)), ..Article::new(id(n)) }
    };
    (0..count).map(article).collect()
}

/// Each hour three of 24 readers are shown the six newest articles, and mostly read their own subject's.
pub fn visits(hours: std::ops::Range<usize>, seed: u64) -> Vec<Event> {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(seed);
    let mut events = Vec::new();
    for now in hours.filter(|&now| now >= SUBJECTS.len()) {
        for visit in 0..3 {
            let number = random.random_range(0..8) * 3 + visit;
            let (reader, list) = (format!("reader {number}"), format!("{now}/{visit}"));
            let shown = now + 1 - SUBJECTS.len()..=now;
            let subject = if random.random_bool(0.9) { number } else { random.random_range(0..6) };
            let read = shown.clone().filter(|article| article % SUBJECTS.len() == subject % SUBJECTS.len());
            events.extend(shown.map(|article| event(&reader, article, Kind::Shown, now, Some(&list))));
            events.extend(read.map(|article| event(&reader, article, Kind::Read, now, Some(&list))));
        }
    }
    events
}

pub fn builder(articles: Vec<Article>, events: &[Event]) -> LogBuilder {
    let mut log = LogBuilder::default();
    articles.into_iter().for_each(|article| log.add_article(article));
    events.iter().for_each(|event| log.add_event(event));
    log
}

pub fn site() -> Log {
    builder(articles(120), &visits(0..120, 1)).finish()
}

/// Stories labelled with their subjects' numbers, and no events.
pub fn labelled_wire(stories: usize) -> Log {
    let mut log = builder(articles(stories), &[]);
    (0..stories).for_each(|story| log.add_label(id(story % SUBJECTS.len()), id(story)));
    log.finish()
}
