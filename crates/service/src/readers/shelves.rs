//! A reader's own lists of articles: what they did with which, and what they saved for later.

use foldhash::HashSet;
use newsvane_records::{DatedArticle, Id, Kind};
use newsvane_store::{View, Writer};

use crate::error::at_most;
use crate::{Caller, Error, Result, Service, kinds};

const PAGE: usize = 20;
const FIRST_EVENTS: usize = 4 * PAGE;
const MOST_SAVED: usize = 2000;

/// One page of stored articles, without their markup.
#[derive(Clone, Debug, Default)]
pub struct Shelf {
    /// Only those that the caller may be shown now.
    pub articles: Vec<DatedArticle>,
    /// Where the next page starts, if there is one.
    pub next: Option<usize>,
}

impl Service {
    /// The articles with which the caller's reader has done this, the latest first.
    pub fn history(&self, caller: &Caller, kind: Kind, from: usize) -> Result<Shelf> {
        let (reader, mut limit) = (caller.own_reader()?, FIRST_EVENTS);
        // Events repeat articles and name some that cannot be shown, so how many make a page is not known.
        loop {
            let (events, mut met) =
                (self.store.read()?.last_events(reader, kind, limit)?, HashSet::default());
            let is_all = events.len() < limit;
            let ids = events.into_iter().map(|event| event.article).filter(|id| met.insert(id.clone()));
            let shelf = self.shelf(caller, &Vec::from_iter(ids), from)?;
            if is_all || shelf.next.is_some() {
                return Ok(shelf);
            }
            limit *= 4;
        }
    }

    /// The ids of the articles that the caller's reader has saved, the latest first.
    pub fn saved_ids(&self, caller: &Caller) -> Result<Vec<Id>> {
        stored(&self.store.read()?, caller.own_reader()?)
    }

    /// The articles that the caller's reader has saved, the latest first.
    pub fn saved(&self, caller: &Caller, from: usize) -> Result<Shelf> {
        self.shelf(caller, &self.saved_ids(caller)?, from)
    }

    /// Saves an article for the caller's reader, or stops keeping it. Nothing is learnt from either.
    pub fn set_saved(&self, caller: &Caller, article: &Id, is_saved: bool) -> Result<()> {
        let reader = caller.own_reader()?;
        if is_saved && self.visible_articles(caller, &[article])?.is_empty() {
            return Err(Error::NotFound("article"));
        }
        self.write(|writer| {
            let mut ids = stored(writer, reader)?;
            ids.retain(|id| id != article);
            ids.splice(..0, is_saved.then(|| article.clone()));
            at_most(MOST_SAVED, "saved articles", ids.len(), None)?;
            save(writer, reader, &ids)
        })
    }

    /// A page of those of `ids` that the caller may see. Whether there is a next one tells nothing of the rest.
    pub(crate) fn shelf(&self, caller: &Caller, ids: &[Id], from: usize) -> Result<Shelf> {
        let mut articles = Vec::new();
        for batch in ids.get(from..).unwrap_or_default().chunks(PAGE + 1) {
            for mut dated in self.visible_articles(caller, &Vec::from_iter(batch))? {
                if articles.len() == PAGE {
                    return Ok(Shelf { articles, next: ids.iter().position(|id| *id == dated.article.id) });
                }
                dated.article.body_html = None;
                articles.push(dated);
            }
        }
        Ok(Shelf { articles, next: None })
    }
}

fn stored(view: &View, reader: &Id) -> Result<Vec<Id>> {
    Ok(view.reader_choice(reader, kinds::SAVED)?.unwrap_or_default())
}

fn save(writer: &mut Writer, reader: &Id, ids: &[Id]) -> Result<()> {
    Ok(writer.set_reader_choice(reader, kinds::SAVED, (!ids.is_empty()).then_some(&ids))?)
}

/// Adds what a visitor has saved to what an account has. Past the limit, the account's own are the ones kept.
pub(super) fn merge(writer: &mut Writer, visitor: &Id, account: &Id) -> Result<()> {
    let (mut more, mut ids) = (stored(writer, visitor)?, stored(writer, account)?);
    more.retain(|id| !ids.contains(id));
    if more.is_empty() {
        return Ok(());
    }
    ids.append(&mut more);
    ids.truncate(MOST_SAVED);
    save(writer, account, &ids)
}
