//! Strangers' HTML, made into plain text or into markup that is safe to show.

mod cost;
mod extract;
mod links;
mod sanitise;
mod text;
mod tokens;

pub use extract::full_text;
pub(crate) use links::{feed_links, first_picture};
pub use sanitise::sanitise;
pub(crate) use text::{NAME, one_line, plain_text, short};
use url::Url;

/// The content of an article, in its two forms.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Body {
    /// For the engine: no tags, and a blank line between paragraphs.
    pub text: String,
    /// For people: sanitised, and absent if it would add nothing to the text.
    pub html: Option<String>,
}

impl Body {
    pub(crate) fn from_html(html: &str, base: Option<&Url>) -> Self {
        let has_tags = |html: &String| html.contains('<');
        let safe = html.contains('<').then(|| sanitise(html, base)).filter(has_tags);
        Self { text: plain_text(html), html: safe }
    }

    pub(crate) fn from_text(text: &str) -> Self {
        Self { text: text.trim().replace("\r\n", "\n"), html: None }
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.text.is_empty() && self.html.as_ref().is_none_or(|html| !html.contains("<img"))
    }
}
