//! A reader's own lists of articles: what they did with which, and what they saved for later.

use foldhash::HashSet;
use newsvane_records::{Id, Kind};
use newsvane_store::{View, Writer};

use super::Readers;
use crate::error::at_most;
use crate::{Error, Result, Shelf, SignedIn, choice_kinds};

const FIRST_EVENTS: usize = 4 * Shelf::PAGE;
const MOST_SAVED: usize = 2000;

impl Readers {
    /// The articles with which a reader has done this, the latest first.
    pub fn history(&self, reader: &SignedIn, kind: Kind, from: usize) -> Result<Shelf> {
        let reader = reader.id();
        let mut limit = FIRST_EVENTS;
        // Events repeat articles and name some that cannot be shown, so how many make a page is not known.
        loop {
            let (events, mut met) = (self.node.read()?.last_events(reader, kind, limit)?, HashSet::default());
            let is_all = events.len() < limit;
            let keys = events.iter().map(|event| event.article.fingerprint()).filter(|&key| met.insert(key));
            let shelf = self.articles.shelf(Some(reader), &Vec::from_iter(keys), from)?;
            if is_all || shelf.next.is_some() {
                return Ok(shelf);
            }
            limit *= 4;
        }
    }

    /// The ids of the articles that a reader has saved, the latest first.
    pub fn saved_ids(&self, reader: &SignedIn) -> Result<Vec<Id>> {
        stored(&self.node.read()?, reader.id())
    }

    /// The articles that a reader has saved, the latest first.
    pub fn saved(&self, reader: &SignedIn, from: usize) -> Result<Shelf> {
        let keys = Vec::from_iter(self.saved_ids(reader)?.iter().map(Id::fingerprint));
        self.articles.shelf(Some(reader.id()), &keys, from)
    }

    /// Saves an article for a reader, or stops keeping it. Nothing is learnt from either.
    pub fn set_saved(&self, reader: &SignedIn, article: &Id, is_saved: bool) -> Result<()> {
        let (pass, reader) = (reader.acting_for().pass(), reader.id());
        if is_saved && self.articles.visible(Some(reader), &[article.fingerprint()])?.is_empty() {
            return Err(Error::NotFound("article"));
        }
        self.node.write_with(pass, |writer| {
            let mut ids = stored(writer, reader)?;
            ids.retain(|id| id != article);
            ids.splice(..0, is_saved.then(|| article.clone()));
            at_most(MOST_SAVED, "saved articles", ids.len(), None)?;
            save(writer, reader, &ids)
        })
    }
}

fn stored(view: &View, reader: &Id) -> Result<Vec<Id>> {
    Ok(view.reader_choice(reader, choice_kinds::SAVED)?.unwrap_or_default())
}

fn save(writer: &mut Writer, reader: &Id, ids: &[Id]) -> Result<()> {
    Ok(writer.set_reader_choice(reader, choice_kinds::SAVED, (!ids.is_empty()).then_some(&ids))?)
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
