//! Invited readers, whom an admin key cannot look at.
//!
//! They are the guests of whoever runs the site, where other readers are a publisher's own, for whom its back end
//! acts. A reader is invited by [`Access::invite`], or by coming in through a link and having feeds of their own.

use newsvane_records::{FeedId, Id};
use newsvane_store::{View, Writer};

use super::sessions::OWNER;
use super::{Access, ActingFor, Admin, SignedIn, Token, TokenRequest};
use crate::{Error, Result, choice_kinds};

const REFUSAL: &str = "this reader was invited, so only their own token or link shows what is held of them";

impl Access {
    /// Issues the token for a link that signs a reader in.
    pub fn invite(&self, admin: &Admin, reader: Id, seconds: u32) -> Result<Token> {
        let token =
            self.issue_token(admin.caller(), TokenRequest { reader: Some(reader), seconds: Some(seconds) })?;
        self.node.write(|writer| mark(writer, &token.reader))?;
        Ok(token)
    }

    /// Takes a reader for invited if they came in through a link and have feeds of their own.
    ///
    /// While the database is away, that is left to their next visit.
    pub fn note_visit(&self, reader: &SignedIn) -> Result<()> {
        let is_new = |view: &View| {
            Ok::<_, Error>(
                !is_invited(view, reader.id())? && !view.subscriptions(Some(reader.id()))?.is_empty(),
            )
        };
        let is_guest = reader.came_by_link() && reader.id().as_str() != OWNER;
        if is_guest && !self.node.is_degraded() && is_new(&self.node.read()?)? {
            self.node.write_with(reader.acting_for().pass(), |writer| mark(writer, reader.id()))?;
        }
        Ok(())
    }
}

pub(crate) fn is_invited(view: &View, reader: &Id) -> Result<bool> {
    Ok(view.reader_choice::<serde_json::Value>(reader, choice_kinds::INVITED)?.is_some())
}

/// The owner may send a link to their own phone, and is no guest for that.
pub(crate) fn mark(writer: &mut Writer, reader: &Id) -> Result<()> {
    if reader.as_str() != OWNER && !is_invited(writer, reader)? {
        writer.set_reader_choice(reader, choice_kinds::INVITED, Some(&true))?;
    }
    Ok(())
}

/// Refuses an admin key that acts for an invited reader.
pub(crate) fn refuse_onlooker(view: &View, reader: &ActingFor) -> Result<()> {
    if reader.is_by_admin_key() && is_invited(view, reader.id())? {
        Err(Error::Forbidden(REFUSAL))
    } else {
        Ok(())
    }
}

/// Those of these feeds that an admin key may know of: all but those that only invited readers follow.
pub(crate) fn open_to_admins(view: &View, feeds: &[FeedId]) -> Result<Vec<FeedId>> {
    let mut open = Vec::new();
    for &id in feeds {
        let Some(feed) = view.feed(id)?.filter(|feed| !feed.is_erased()) else { continue };
        let followers = view.followers(&feed)?;
        let mut is_open = followers.is_empty();
        for follower in followers {
            is_open =
                is_open || follower.map_or(Ok(true), |reader| is_invited(view, &reader).map(|is| !is))?;
        }
        open.extend(is_open.then_some(id));
    }
    Ok(open)
}
