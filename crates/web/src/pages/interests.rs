//! My interests.

use std::slice;

use askama::Template;
use newsvane_engine::InterestView;
use newsvane_records::{Keywords, Timestamp};

use super::drift::Chart;
use super::preferences::Buttons;
use super::topics::{further_words, name, percent};
use crate::failure::Reply;
use crate::layout::Page;
use crate::visit::Visit;
use crate::words::Words;

#[derive(Template)]
#[template(path = "interests.html")]
struct View<'a> {
    t: Words,
    visit: &'a Visit,
    now: Timestamp,
    interests: Vec<(&'a InterestView, Buttons<'a>)>,
    chart: Option<Chart>,
    /// What sort of choice each is, and the button that undoes it.
    choices: Vec<(&'static str, Buttons<'a>)>,
}

pub async fn show(visit: Visit) -> Reply {
    visit.run(page).await
}

fn page(visit: &Visit) -> Reply {
    let (t, service) = (visit.t, &visit.service);
    let profile = service.readers.profile(visit.reader.acting_for())?;
    let mut view =
        View { t, visit, now: service.node.now(), interests: Vec::new(), chart: None, choices: Vec::new() };
    if let Some(profile) = &profile {
        let chosen = &profile.preferences;
        for interest in profile.interests.iter().filter(|interest| !is_muted(interest, &chosen.muted)) {
            let buttons = vec![("mute", t.mute()), ("forget", t.remove())];
            view.interests.push((interest, Buttons { visit, words: &interest.words, buttons }));
        }
        let mut list =
            |sort, words, undo| view.choices.push((sort, Buttons { visit, words, buttons: vec![undo] }));
        for Keywords { words, .. } in &chosen.followed {
            list(t.following(), words, ("unfollow", t.unfollow()));
        }
        for Keywords { words, .. } in &chosen.muted {
            list(t.muted(), words, ("unmute", t.unmute()));
        }
        for source in &chosen.muted_sources {
            list(t.muted_source(), slice::from_ref(source), ("unmute-source", t.unmute()));
        }
        view.chart = Chart::new(t, profile, &service.lists.topics(&visit.caller)?.topics);
    }
    Ok(Page::new(t.interests(), &view)?.for_reader())
}

/// An interest's words shift a little as articles come, so most of them are enough.
fn is_muted(interest: &InterestView, muted: &[Keywords]) -> bool {
    let shared =
        |subject: &Keywords| interest.words.iter().filter(|word| subject.words.contains(word)).count();
    muted.iter().any(|subject| 2 * shared(subject) > interest.words.len())
}
