//! One article, with related stories.
//!
//! Fetching this page records nothing, as other sites and prefetching browsers can do that. Its script does.

use askama::Template;
use newsvane_records::{Article, Id};
use newsvane_service::ListRequest;
use serde::Deserialize;

use crate::failure::{Failure, Reply};
use crate::form::Query;
use crate::layout::Page;
use crate::story::{Desk, Origin, Story, on_the_web};
use crate::visit::Visit;
use crate::words::Words;

const RELATED_STORIES: usize = 4;

#[derive(Deserialize)]
pub struct Wanted {
    id: Id,
}

#[derive(Template)]
#[template(path = "article.html")]
struct View<'a> {
    t: Words,
    csrf: &'a str,
    article: &'a Article,
    story: Story<'a>,
    original: Option<&'a str>,
    standfirst: Option<&'a str>,
    related: Vec<Story<'a>>,
}

pub async fn show(visit: Visit, Query(Wanted { id }): Query<Wanted>, Query(origin): Query<Origin>) -> Reply {
    visit.run(move |visit| page(visit, id, &origin)).await
}

fn page(visit: &Visit, id: Id, origin: &Origin) -> Reply {
    let Visit { service, caller, .. } = visit;
    let dated = service.articles.shown_to(caller, &[&id])?.pop().ok_or(Failure::Missing)?;
    let request = ListRequest { count: Some(RELATED_STORIES), ..Default::default() };
    let related = service.lists.answer(service.lists.related(caller, id, request)?)?;
    let (desk, article) = (Desk::new(visit)?, &dated.article);
    let view = View {
        t: visit.t,
        csrf: &visit.csrf,
        article,
        story: desk.story(article, Some(dated.date()), origin),
        original: on_the_web(&article.url),
        standfirst: standfirst(article),
        // Not reported as shown: all are like this article, so passing them over would undo having read it.
        related: desk.items(&related.items, &Origin { placement: "related".into(), ..Origin::default() }),
    };
    Ok(Page::new(&view.story.title, &view)?.for_reader())
}

/// The summary, unless it only repeats how the text begins, as in most feeds.
fn standfirst(article: &Article) -> Option<&str> {
    let opening = |text: &str| String::from_iter(text.chars().filter(|c| c.is_alphanumeric()).take(30));
    let (summary, body) = (article.summary.as_deref()?, article.body.as_deref().unwrap_or_default());
    (!opening(body).starts_with(&opening(summary))).then_some(summary)
}
