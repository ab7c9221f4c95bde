//! An article as it stands in a list.

use std::collections::HashSet;
use std::num::NonZeroU32;

use askama::Template;
use newsvane_engine::{Item, Reason, ReasonCode};
use newsvane_records::{Article, Id, Kind, Timestamp};
use newsvane_service::{List, Shelf};

use crate::address::with_query;
use crate::failure::Reply;
use crate::language::Language;
use crate::layout::Page;
use crate::visit::Visit;
use crate::words::Words;

const SUMMARY_CHARACTERS: usize = 260;

#[derive(Template)]
#[template(path = "story.html")]
pub struct Story<'a> {
    visit: &'a Visit,
    t: Words,
    pub id: Id,
    pub title: String,
    pub address: String,
    pub language: String,
    pub image: Option<String>,
    summary: String,
    source: Option<String>,
    category: Option<String>,
    date: Option<Timestamp>,
    reason: Option<String>,
    /// The same story from other sources: a name and an address.
    folded: Vec<(String, String)>,
    origin: Origin,
    is_saved: bool,
    /// In the reader's history, what they did with it, which they may take back.
    pub done: Option<Kind>,
}

/// The list that a story is in, the box on the page and its place, which go with its events. Any may be empty.
#[derive(Clone, Default, serde::Deserialize)]
#[serde(default)]
pub struct Origin {
    pub list: String,
    pub placement: String,
    /// From 1, and counted across pages.
    pub position: Option<NonZeroU32>,
}

impl Origin {
    pub fn of(list: &List, placement: &str) -> Self {
        Self { list: list.list.clone(), placement: placement.into(), position: None }
    }

    /// That of the item which so many others come before.
    pub fn after(&self, others: usize) -> Self {
        let position = NonZeroU32::MIN.saturating_add(others.try_into().unwrap_or(u32::MAX));
        Self { position: Some(position), ..self.clone() }
    }

    pub fn position_text(&self) -> String {
        self.position.map(|position| position.to_string()).unwrap_or_default()
    }
}

/// Where a story is from, and when.
#[derive(Template)]
#[template(path = "byline.html")]
pub struct Byline<'a>(&'a Story<'a>);

/// A story's buttons.
#[derive(Template)]
#[template(path = "actions.html")]
pub struct Actions<'a>(&'a Story<'a>);

/// Makes the stories of one page.
pub struct Desk<'a> {
    visit: &'a Visit,
    saved: HashSet<Id>,
}

impl<'a> Desk<'a> {
    pub fn new(visit: &'a Visit) -> Reply<Self> {
        let saved = match visit.service.readers.saved_ids(&visit.reader) {
            // Lists outlast the database, and so should their pages.
            Err(error) if error.is_temporary() => Vec::new(),
            saved => saved?,
        };
        Ok(Self { visit, saved: saved.into_iter().collect() })
    }

    /// A page of one of the engine's lists, whose earlier pages had `before` stories. Each is reported as shown
    /// once it has been on screen.
    pub fn list(&self, list: &List, placement: &str, before: u16) -> Vec<Story<'a>> {
        self.placed(list, placement, before).map(|(_, story)| story).collect()
    }

    pub fn list_with_reasons(&self, list: &List, placement: &str, before: u16) -> Vec<Story<'a>> {
        let explained = |(item, story): (&Item, Story<'a>)| {
            let has_reason = item.reason.code != ReasonCode::More;
            Story { reason: has_reason.then(|| sentence(&item.reason, self.visit.t.0)), ..story }
        };
        self.placed(list, placement, before).map(explained).collect()
    }

    fn placed<'l>(
        &self,
        list: &'l List,
        placement: &str,
        before: u16,
    ) -> impl Iterator<Item = (&'l Item, Story<'a>)> {
        let (origin, items) = (Origin::of(list, placement), (usize::from(before)..).zip(&list.items));
        items.filter_map(move |(others, item)| Some((item, self.item(item, &origin.after(others))?)))
    }

    pub fn items(&self, items: &[Item], origin: &Origin) -> Vec<Story<'a>> {
        items.iter().filter_map(|item| self.item(item, origin)).collect()
    }

    fn item(&self, item: &Item, origin: &Origin) -> Option<Story<'a>> {
        let name = |other: &Article| other.source.clone().unwrap_or_else(|| title(other));
        let folded = item.duplicates.iter().map(|other| (name(other), address(&other.id, origin)));
        Some(Story { folded: folded.collect(), ..self.story(item.article.as_ref()?, item.date, origin) })
    }

    pub fn shelf(&self, shelf: &Shelf) -> Vec<Story<'a>> {
        let origin = Origin::default();
        shelf.articles.iter().map(|dated| self.story(&dated.article, Some(dated.date()), &origin)).collect()
    }

    pub fn story(&self, article: &Article, date: Option<Timestamp>, origin: &Origin) -> Story<'a> {
        Story {
            visit: self.visit,
            t: self.visit.t,
            id: article.id.clone(),
            title: title(article),
            address: address(&article.id, origin),
            language: article.language.clone().unwrap_or_default(),
            image: on_the_web(&article.image).map(Into::into),
            summary: excerpt(article),
            source: article.source.clone(),
            category: article.categories.first().map(Into::into),
            date,
            reason: None,
            folded: Vec::new(),
            origin: origin.clone(),
            is_saved: self.saved.contains(&article.id),
            done: None,
        }
    }
}

impl Story<'_> {
    pub fn byline(&self) -> Byline<'_> {
        Byline(self)
    }

    pub fn actions(&self) -> Actions<'_> {
        Actions(self)
    }
}

impl Page {
    /// Adds what the reader's own pages need.
    pub fn for_reader(self) -> Self {
        self.with("reader.css").with("stories.js")
    }
}

pub fn address(article: &Id, origin: &Origin) -> String {
    let (Origin { list, placement, .. }, position) = (origin, &origin.position_text());
    with_query(
        "/article",
        &[("id", article.as_str()), ("list", list), ("placement", placement), ("position", position)],
    )
}

pub fn title(article: &Article) -> String {
    article.title.as_deref().filter(|title| !title.trim().is_empty()).unwrap_or(&article.id).into()
}

/// An article's links are stored as they were sent, and `javascript:` is a link too.
pub fn on_the_web(address: &Option<String>) -> Option<&str> {
    let address = address.as_deref()?;
    let (scheme, _) = address.split_once("://")?;
    ["http", "https"].iter().any(|known| scheme.eq_ignore_ascii_case(known)).then_some(address)
}

pub fn sentence(reason: &Reason, language: Language) -> String {
    match language {
        Language::Chinese => reason.in_chinese(),
        Language::English => {
            let mut text = reason.to_string();
            if let Some(first) = text.get_mut(..1) {
                first.make_ascii_uppercase();
            }
            text
        }
    }
}

fn excerpt(article: &Article) -> String {
    let text = article.summary.as_deref().or(article.body.as_deref()).unwrap_or_default().trim();
    match text.char_indices().nth(SUMMARY_CHARACTERS) {
        Some((end, _)) => format!("{}…", text[..end].trim_end()),
        None => text.into(),
    }
}
