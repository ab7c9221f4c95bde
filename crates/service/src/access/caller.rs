use compact_str::CompactString;
use newsvane_records::Id;

use crate::{Error, Result};

/// Somebody whose key or token has been recognised.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Caller {
    /// What they may do.
    pub role: Role,
    /// The id of their key, or of the key that issued their token.
    pub(super) key: CompactString,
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
    /// Whoever runs a command with the store at hand. Tokens need a key, so this caller can issue none.
    pub const OPERATOR: Self = Self { role: Role::Admin, key: CompactString::const_new("") };

    /// Whether the caller may do everything.
    pub fn is_admin(&self) -> bool {
        self.role == Role::Admin
    }

    /// Refuses all but admins.
    pub fn require_admin(&self) -> Result<()> {
        if self.is_admin() { Ok(()) } else { Err(Error::Forbidden("this needs an admin key")) }
    }

    /// Refuses all but admins and this reader.
    pub fn require_reader(&self, reader: &Id) -> Result<()> {
        match &self.role {
            Role::Admin => Ok(()),
            Role::Reader { id, .. } if id == reader => Ok(()),
            _ => Err(Error::Forbidden("acting for a reader needs an admin key or that reader's token")),
        }
    }

    /// The reader whom the caller is. Visitors are refused, as anybody can become one.
    pub(crate) fn own_reader(&self) -> Result<&Id> {
        match &self.role {
            Role::Reader { id, visitor: false } => Ok(id),
            _ => Err(Error::Forbidden("this needs a reader who has signed in")),
        }
    }

    /// The reader that a list or an event is for: the one named, if that is allowed, or else the token's own.
    pub(crate) fn reader(&self, named: Option<Id>) -> Result<Option<Id>> {
        match (named, &self.role) {
            (_, Role::Monitor) => Err(Error::Forbidden("a monitor key can only read metrics")),
            (Some(reader), _) => self.require_reader(&reader).map(|()| Some(reader)),
            (None, Role::Reader { id, .. }) => Ok(Some(id.clone())),
            (None, _) => Ok(None),
        }
    }
}
