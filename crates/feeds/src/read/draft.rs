use std::collections::{HashMap, HashSet};
use std::hash::Hash;

use newsvane_records::{Article, Id, Labels, Timestamp};
use siphasher::sip128::SipHasher13;
use url::Url;

use super::{Entry, Feed, date};
use crate::html::{NAME, first_picture, short};
use crate::{Body, Error};

/// The most characters in a title and a summary, and the most categories.
const TITLE: usize = 500;
const SUMMARY: usize = 400;
const CATEGORIES: usize = 30;

pub(super) const ENTRIES: usize = 100_000;

/// The memory that a feed's drafts may take: this many times its length, and this many bytes besides.
const GROWTH: usize = 20;
const FREE_GROWTH_BYTES: usize = 16 << 20;
/// What an entry with next to nothing in it comes to, with its article and its copy of the feed's name.
const ENTRY_BYTES: usize = 1024;

/// A feed, in terms that every syntax shares.
pub(super) struct Channel {
    pub title: Option<String>,
    pub site: Option<Url>,
    /// Where it was found.
    pub address: Option<Url>,
    pub language: Option<String>,
    pub drafts: Vec<Draft>,
}

/// An entry, in terms that every syntax shares.
pub(super) struct Draft {
    pub guid: Option<String>,
    pub link: Option<Url>,
    /// A recording or other file, which is the thing to open if there is no link.
    pub enclosure: Option<Url>,
    pub title: Option<String>,
    pub summary: Body,
    pub content: Body,
    pub picture: Option<Url>,
    pub categories: Labels,
    pub language: Option<String>,
    /// As written, the date of publication first.
    pub dates: Labels,
}

impl Channel {
    pub fn finish(mut self, arrival: Timestamp) -> Feed {
        let host = self.site.as_ref().or(self.address.as_ref()).and_then(Url::host_str);
        let title = [self.title.as_deref(), host].into_iter().flatten().find_map(|name| short(name, NAME));
        let mut seen = HashSet::new();
        self.drafts.retain(|draft| draft.has_anything() && seen.insert(draft.identity()));
        let links = unique(self.drafts.iter().filter_map(|draft| draft.link.clone()));
        let guids = unique(self.drafts.iter().filter_map(|draft| draft.guid.clone()));
        let language = self.language.as_deref().and_then(language_tag);
        let mut ids = HashSet::new();
        let entries = self.drafts.into_iter().map(|mut draft| {
            let link =
                draft.link.as_ref().filter(|link| links.contains(link) && self.site.as_ref() != Some(link));
            let guid = draft.guid.clone().filter(|guid| guids.contains(guid));
            let id = [link.map(Url::as_str), guid.as_deref()]
                .into_iter()
                .filter_map(|name| name?.parse::<Id>().ok())
                .find(|id| ids.insert(id.clone()))
                .unwrap_or_else(|| draft.made_up_id());
            draft.language = draft.language.as_deref().and_then(language_tag).or_else(|| language.clone());
            Entry { guid, article: Article { source: title.clone(), ..draft.finish(id, arrival) } }
        });
        Feed { entries: entries.collect(), title, site: self.site }
    }
}

impl Draft {
    /// The drafts of the items in `source`, unless they are too many or would take too much memory.
    pub fn of_each<T>(
        source: &str,
        items: impl Iterator<Item = T>,
        draft: impl Fn(T) -> Self,
    ) -> Result<Vec<Self>, Error> {
        let items = Vec::from_iter(items.take(ENTRIES + 1));
        if items.len() > ENTRIES {
            return Err(Error::TooManyEntries(ENTRIES));
        }
        let mut room = source.len().saturating_mul(GROWTH).saturating_add(FREE_GROWTH_BYTES);
        let admit = |draft: Self| {
            room = room.checked_sub(draft.bytes()).ok_or(Error::OutOfProportion)?;
            Ok(draft)
        };
        items.into_iter().map(draft).map(admit).collect()
    }

    /// Counts the parts that can outgrow their source, as each relative link is a copy of its base.
    fn bytes(&self) -> usize {
        let links = [&self.link, &self.enclosure, &self.picture].into_iter().flatten().map(Url::as_str);
        let markup = [&self.summary, &self.content].into_iter().filter_map(|body| body.html.as_deref());
        ENTRY_BYTES + links.chain(markup).map(str::len).sum::<usize>()
    }

    fn has_anything(&self) -> bool {
        let has_body = !self.content.is_empty() || !self.summary.is_empty();
        has_body
            || self.title.is_some()
            || self.guid.is_some()
            || self.link.is_some()
            || self.enclosure.is_some()
    }

    /// What tells this entry from another. An edit changes it only if there is nothing else to go by.
    fn identity(&self) -> u128 {
        let addresses = [&self.link, &self.enclosure].map(|address| address.as_ref().map(Url::as_str));
        let name = self.title.as_deref().unwrap_or(&self.summary.text);
        let content = if name.is_empty() { &self.content.text } else { "" };
        let date = self.dates.first().filter(|_| self.guid.is_none() && self.link.is_none());
        let parts = [self.guid.as_deref(), addresses[0], addresses[1], Some(name), Some(content)];
        let parts = parts.into_iter().chain([date]).map(Option::unwrap_or_default);
        SipHasher13::new().hash(Vec::from_iter(parts).join("\0").as_bytes()).as_u128()
    }

    fn made_up_id(&self) -> Id {
        format!("entry:{:032x}", self.identity()).parse().expect("the id is neither empty nor long")
    }

    fn finish(self, id: Id, arrival: Timestamp) -> Article {
        let in_china = self.language.as_ref().is_some_and(|tag| tag.to_lowercase().starts_with("zh"));
        let published = self.dates.iter().find_map(|written| date::parse(written, in_china));
        let picture = self.picture.or_else(|| {
            [&self.content, &self.summary].into_iter().find_map(|body| first_picture(body.html.as_ref()?))
        });
        let summary = [&self.summary, &self.content].into_iter().find_map(|body| short(&body.text, SUMMARY));
        let summary_says_more = self.summary.text.len() > self.content.text.len().max(SUMMARY);
        let body = if self.content.is_empty() || summary_says_more { self.summary } else { self.content };
        let mut seen = HashSet::new();
        let categories = self.categories.iter().filter_map(|name| short(name, NAME));
        Article {
            title: self.title.and_then(|title| short(&title, TITLE)),
            body: Some(body.text).filter(|text| !text.is_empty() && summary.as_ref() != Some(text)),
            body_html: body.html,
            summary,
            url: self.link.or(self.enclosure).map(Into::into),
            image: picture.map(Into::into),
            language: self.language,
            categories: categories.filter(|name| seen.insert(name.clone())).take(CATEGORIES).collect(),
            published: published.map(|date| date.min(arrival)),
            ..Article::new(id)
        }
    }
}

/// The values that occur exactly once.
fn unique<T: Eq + Hash>(values: impl Iterator<Item = T>) -> HashSet<T> {
    let mut counts = HashMap::<T, usize>::new();
    values.for_each(|value| *counts.entry(value).or_default() += 1);
    counts.into_iter().filter(|(_, count)| *count == 1).map(|(value, _)| value).collect()
}

fn language_tag(written: &str) -> Option<String> {
    let tag = written.trim().replace('_', "-");
    let is_subtag =
        |part: &str| (1..=8).contains(&part.len()) && part.chars().all(|c| c.is_ascii_alphanumeric());
    let names_language = (2..=3).contains(&tag.find('-').unwrap_or(tag.len()));
    (names_language && tag.len() <= 35 && tag.split('-').all(is_subtag)).then_some(tag)
}
