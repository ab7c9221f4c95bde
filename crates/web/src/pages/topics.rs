//! The topics in the news.

use askama::Template;
use newsvane_records::{Keywords, Preferences};
use newsvane_service::Topic;

use super::preferences::Buttons;
use crate::failure::Reply;
use crate::layout::Page;
use crate::story::{Desk, Origin, Story};
use crate::visit::Visit;
use crate::words::Words;

/// The words that name a topic or an interest. The rest describe it.
const NAMING_WORDS: usize = 3;
const STORIES: usize = 3;

#[derive(Template)]
#[template(path = "topics.html")]
struct View<'a> {
    t: Words,
    topics: Vec<Card<'a>>,
}

struct Card<'a> {
    topic: &'a Topic,
    share: i32,
    /// In points of a hundred.
    trend: i32,
    stories: Vec<Story<'a>>,
    buttons: Buttons<'a>,
}

pub async fn show(visit: Visit) -> Reply {
    visit.run(page).await
}

fn page(visit: &Visit) -> Reply {
    let (topics, chosen) = (
        visit.service.lists.topics(&visit.caller)?.topics,
        visit.service.readers.preferences(visit.reader.acting_for())?,
    );
    let (t, desk) = (visit.t, Desk::new(visit)?);
    let origin = Origin { placement: "topics".into(), ..Origin::default() };
    let cards = topics.iter().map(|topic| Card {
        topic,
        share: percent(topic.share),
        trend: percent(topic.trend),
        stories: desk.items(&topic.items[..STORIES.min(topic.items.len())], &origin),
        buttons: Buttons { visit, words: &topic.words, buttons: buttons(t, &topic.words, &chosen) },
    });
    // A topic with nothing to read may be made of other readers' feeds.
    let is_of_use = |card: &Card| !card.stories.is_empty() || card.buttons.buttons.len() == 1;
    Ok(Page::new(t.topics(), &View { t, topics: cards.filter(is_of_use).collect() })?.for_reader())
}

fn buttons(t: Words, words: &[String], chosen: &Preferences) -> Vec<(&'static str, &'static str)> {
    let is_among = |subjects: &[Keywords]| subjects.iter().any(|subject| subject.words == words);
    if words.is_empty() {
        Vec::new()
    } else if is_among(&chosen.muted) {
        vec![("unmute", t.unmute())]
    } else if is_among(&chosen.followed) {
        vec![("unfollow", t.unfollow())]
    } else {
        vec![("follow", t.follow()), ("mute", t.mute())]
    }
}

pub fn percent(share: f32) -> i32 {
    (share * 100.0).round() as i32
}

pub fn name(words: &[String]) -> String {
    words[..NAMING_WORDS.min(words.len())].join(" · ")
}

pub fn further_words(words: &[String]) -> String {
    words.get(NAMING_WORDS..).unwrap_or_default().join(", ")
}

pub fn topic_name(t: &Words, topic: &Topic) -> String {
    if topic.words.is_empty() { t.topic_number(topic.number + 1) } else { name(&topic.words) }
}
