//! The first run: add sources, then choose topics.

use askama::Template;
use newsvane_service::{ListRequest, Method, ModelState, Topic};

use super::feeds::AddForms;
use super::preferences::BETWEEN_WORDS;
use super::topics::{further_words, name};
use crate::failure::Reply;
use crate::layout::Page;
use crate::model_offer::ModelOffer;
use crate::visit::Visit;
use crate::words::Words;

const TOPICS: usize = 18;

#[derive(Template)]
#[template(path = "welcome.html")]
struct View<'a> {
    t: Words,
    visit: &'a Visit,
    add: AddForms<'a>,
    /// Only for an admin.
    offer: Option<ModelOffer<'a>>,
    feeds: usize,
    failing: usize,
    is_waiting: bool,
    has_news: bool,
    topics: Vec<Topic>,
}

pub async fn show(visit: Visit) -> Reply {
    visit.run(page).await
}

fn page(visit: &Visit) -> Reply {
    let Visit { service, caller, reader, .. } = visit;
    let newest = visit.recommend(ListRequest {
        method: Some(Method::Newest),
        count: Some(1),
        ..Default::default()
    })?;
    let topics = service.lists.topics(caller)?.topics.into_iter();
    let feeds = service.feeds.followed(&reader.subscriber())?;
    let model = visit.admin().ok().map(|admin| service.embeddings.model_state(admin));
    let model = model.filter(|state| *state != ModelState::Off);
    let view = View {
        t: visit.t,
        visit,
        add: AddForms { t: visit.t, visit, address: "", back: "/welcome" },
        offer: model.map(|state| ModelOffer { t: visit.t, visit, state, back: "/welcome" }),
        feeds: feeds.len(),
        failing: feeds.iter().filter(|feed| feed.status.failures > 0).count(),
        is_waiting: feeds.iter().any(|feed| feed.status.failures == 0 && feed.status.last_success.is_none()),
        has_news: !newest.items.is_empty(),
        topics: topics
            .filter(|topic| !topic.words.is_empty() && !topic.items.is_empty())
            .take(TOPICS)
            .collect(),
    };
    Ok(Page::new(visit.t.welcome(), &view)?.for_reader().with("model.js"))
}
