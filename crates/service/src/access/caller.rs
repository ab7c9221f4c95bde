use compact_str::CompactString;
use newsvane_records::Id;
use newsvane_store::Pass;

use crate::{Error, Result};

/// Somebody whose key or token has been recognised.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Caller {
    pub(super) role: Role,
    /// The id of their key, or of the key that issued their token.
    pub(super) key: CompactString,
    /// A reader's, which their writes are checked against.
    pub(super) pass: Option<Pass>,
    /// Whether they have a named reader's token, or a session that one opened.
    pub(super) came_by_link: bool,
}

/// What a caller may do.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Role {
    /// Everything.
    Admin,
    /// Read metrics.
    Monitor,
    /// Get anonymous lists, send anonymous events and obtain a token for a new visitor.
    Site,
    /// Act for one reader.
    Reader {
        /// That reader.
        id: Id,
        /// Whether the service made the id up, for somebody who has not signed in.
        visitor: bool,
    },
}

impl Caller {
    /// Somebody who has a key, and is no reader.
    pub(super) const fn with_key(role: Role, key: CompactString) -> Self {
        Self { role, key, pass: None, came_by_link: false }
    }

    /// What they may do.
    pub fn role(&self) -> &Role {
        &self.role
    }

    /// Whether the caller may do everything.
    pub fn is_admin(&self) -> bool {
        self.role == Role::Admin
    }

    /// Whether they are an admin from afar, and not the operator, who has the store's files anyway.
    pub(crate) fn has_admin_key(&self) -> bool {
        self.is_admin() && !self.key.is_empty()
    }

    pub(crate) fn pass(&self) -> Option<Pass> {
        self.pass
    }

    /// The reader that a list or an event is for: the one named, if that is allowed, or else the token's own.
    pub(crate) fn reader(&self, named: Option<Id>) -> Result<Option<Id>> {
        match (named, &self.role) {
            (_, Role::Monitor) => Err(Error::Forbidden("a monitor key can only read metrics")),
            (Some(reader), _) => Ok(Some(self.acting_for(reader)?.id().clone())),
            (None, Role::Reader { id, .. }) => Ok(Some(id.clone())),
            (None, _) => Ok(None),
        }
    }
}
