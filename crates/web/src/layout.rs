//! A page's own content, and the masthead and navigation that go round it.

use askama::Template;
use axum::Extension;
use axum::http::request::Parts;
use axum::response::{IntoResponse, Response};

use crate::assets;
use crate::cookies::Cookie;
use crate::failure::{Failure, Reply};
use crate::language::Language;
use crate::visit::{Visit, here};
use crate::words::Words;

/// What goes in `<main>`. The guard adds the rest.
#[derive(Clone)]
pub struct Page {
    title: String,
    content: String,
    assets: Vec<&'static str>,
}

impl Page {
    pub fn new(title: impl Into<String>, content: &impl Template) -> Reply {
        Ok(Self {
            title: title.into(),
            content: content.render().map_err(Failure::internal)?,
            assets: Vec::new(),
        })
    }

    /// Adds a stylesheet or a script, by its name in `assets`.
    pub fn with(mut self, asset: &'static str) -> Self {
        self.assets.push(asset);
        self
    }
}

impl IntoResponse for Page {
    fn into_response(self) -> Response {
        Extension(self).into_response()
    }
}

/// What the layout knows of a request.
pub struct Frame {
    pub t: Words,
    pub here: String,
    theme: String,
    visit: Option<Visit>,
}

#[derive(Template)]
#[template(path = "layout.html")]
struct Layout<'a> {
    t: Words,
    frame: &'a Frame,
    page: &'a Page,
}

impl Frame {
    pub fn of(request: &Parts, visit: Option<Visit>) -> Self {
        let theme = Cookie::THEME.get(&request.headers).unwrap_or_default().into();
        Self { t: Words(Language::of(&request.headers)), here: here(request).into(), theme, visit }
    }

    pub fn around(&self, page: &Page) -> Reply<String> {
        Layout { t: self.t, frame: self, page }.render().map_err(Failure::internal)
    }

    fn sections(&self) -> [(&'static str, &'static str); 8] {
        let t = self.t;
        [
            ("/", t.for_you()),
            ("/trending", t.trending()),
            ("/latest", t.latest()),
            ("/topics", t.topics()),
            ("/interests", t.interests()),
            ("/saved", t.saved()),
            ("/history", t.history()),
            ("/feeds", t.feeds()),
        ]
    }

    fn is_in(&self, section: &str) -> bool {
        self.here.strip_prefix(section).is_some_and(|rest| rest.is_empty() || rest.starts_with(['?', '/']))
    }
}
