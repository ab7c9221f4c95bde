//! A reader's list, with what put each item there, unless it is private. Looking records nothing.

use askama::Template;
use newsvane_engine::{Contribution, Item};
use newsvane_records::Id;
use newsvane_service::{List, ListRequest, Method, Profile};
use serde::Deserialize;

use super::chart::Bar;
use super::figures::{Count, Moment, Share, signed};
use super::words::Words;
use crate::address::with_query;
use crate::failure::{Failure, Reply};
use crate::form::Query;
use crate::story::sentence;
use crate::visit::Visit;

pub const PATH: &str = "/console/lists";

/// An item's smaller contributions are folded away.
const CONTRIBUTIONS_SHOWN: usize = 4;
const INTERESTS_SHOWN: usize = 5;

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Wanted {
    reader: String,
    method: Option<Method>,
    cursor: Option<String>,
    /// The number of items on the pages before.
    after: u16,
}

#[derive(Template)]
#[template(path = "console/lists.html")]
struct View<'a> {
    t: Words,
    visit: &'a Visit,
    wanted: Wanted,
    list: List,
    profile: Option<Profile>,
    /// The reader is not to be looked at, so the list is that of somebody new.
    is_private: bool,
    /// Some recent readers, once they have been found.
    examples: Option<Vec<Id>>,
}

pub async fn show(visit: Visit, Query(wanted): Query<Wanted>) -> Reply {
    let work = |visit: &Visit| {
        let (service, admin) = (&visit.service, visit.admin()?);
        let reader = Some(wanted.reader.trim()).filter(|id| !id.is_empty());
        let reader: Option<Id> = reader.map(str::parse).transpose().map_err(Failure::input)?;
        let is_own = reader.as_ref() == Some(visit.reader.id());
        let is_private = match &reader {
            Some(reader) if !is_own => service.readers.is_private(admin, reader)?,
            _ => false,
        };
        let reader = reader.filter(|_| !is_private);
        let profile = match &reader {
            Some(reader) => service.readers.profile(&admin.acting_for(reader.clone()))?,
            None => None,
        };
        let (method, cursor) = (wanted.method, wanted.cursor.clone());
        let request = ListRequest { reader, method, cursor, explain: Some(true), ..Default::default() };
        let list = service.lists.list(admin.caller(), request)?;
        let examples = service.insight.recent_signals(admin)?.map(|digest| digest.value.examples);
        super::page(
            visit,
            PATH,
            &View { t: Words::of(visit), visit, wanted, list, profile, is_private, examples },
        )
    };
    visit.run(work).await
}

impl View<'_> {
    fn address_of(&self, reader: &Id) -> String {
        with_query(PATH, &[("reader", reader)])
    }

    fn next_page(&self) -> Option<String> {
        let after = (usize::from(self.wanted.after) + self.list.items.len()).to_string();
        let (method, cursor) = (self.wanted.method.map_or("", Method::name), self.list.cursor.as_ref()?);
        let query =
            [("reader", &*self.wanted.reader), ("method", method), ("cursor", cursor), ("after", &after)];
        Some(with_query(PATH, &query))
    }

    fn places(&self) -> impl Iterator<Item = (usize, &Item)> {
        (usize::from(self.wanted.after) + 1..).zip(&self.list.items)
    }

    /// Each as its words and its strength.
    fn interests(&self) -> impl Iterator<Item = (String, f64)> {
        let strongest = self.profile.iter().flat_map(|profile| &profile.interests).take(INTERESTS_SHOWN);
        strongest.map(|interest| (interest.words.join(" · "), interest.strength.into()))
    }

    fn score(&self, item: &Item) -> String {
        signed(item.score.into())
    }

    fn reason(&self, item: &Item) -> String {
        sentence(&item.reason, self.t.0)
    }

    /// An item's contributions that are shown and those that are folded, on one scale for the whole page.
    fn contributions(&self, item: &Item) -> [Vec<(&'static str, Bar, String)>; 2] {
        let size = |contribution: &Contribution| f64::from(contribution.value.abs());
        let most = self.list.items.iter().flat_map(|item| &item.contributions).map(size).fold(0.0, f64::max);
        let mut all = item.contributions.clone();
        all.sort_by(|a, b| size(b).total_cmp(&size(a)));
        let mut rows = all.into_iter().map(|Contribution { signal, value }| {
            (self.t.signal(&signal).0, Bar::signed(value.into(), most), signed(value.into()))
        });
        [rows.by_ref().take(CONTRIBUTIONS_SHOWN).collect(), rows.collect()]
    }
}
