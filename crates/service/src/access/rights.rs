//! Proofs of rights. A method that needs a right takes its proof, so no front end can forget a check.
//!
//! A proof comes only from a [`Caller`] who has the right, or from the proof of a wider one.

use compact_str::CompactString;
use newsvane_records::Id;

use super::{Caller, Role};
use crate::{Error, Result};

/// The right to do everything.
#[derive(Clone, Debug)]
pub struct Admin(Caller);

/// The right to read metrics.
#[derive(Clone, Debug)]
pub struct Monitor(());

/// The right to see and change what is held about one reader.
#[derive(Clone, Debug)]
pub struct ActingFor(Id);

/// A reader in person, who has signed in. A visitor has not, as anybody can become one.
#[derive(Clone, Debug)]
pub struct SignedIn {
    reader: ActingFor,
    /// The id of the key that vouches for them.
    key: CompactString,
}

/// The right to see and change one reader's subscriptions, or the site's.
#[derive(Clone, Debug)]
pub struct Subscriber {
    reader: Option<Id>,
    is_admin: bool,
}

impl Caller {
    /// Refuses all but admins.
    pub fn admin(&self) -> Result<Admin> {
        match self.role {
            Role::Admin => Ok(Admin(self.clone())),
            _ => Err(Error::Forbidden("this needs an admin key")),
        }
    }

    /// Refuses all but admins and monitors.
    pub fn monitor(&self) -> Result<Monitor> {
        match self.role {
            Role::Admin | Role::Monitor => Ok(Monitor(())),
            _ => Err(Error::Forbidden("this needs an admin or a monitor key")),
        }
    }

    /// Refuses all but admins and this reader.
    pub fn acting_for(&self, reader: Id) -> Result<ActingFor> {
        match &self.role {
            Role::Admin => Ok(ActingFor(reader)),
            Role::Reader { id, .. } if *id == reader => Ok(ActingFor(reader)),
            _ => Err(Error::Forbidden("acting for a reader needs an admin key or that reader's token")),
        }
    }

    /// Refuses all but readers who have signed in.
    pub fn signed_in(&self) -> Result<SignedIn> {
        match &self.role {
            Role::Reader { id, visitor: false } => {
                Ok(SignedIn { reader: ActingFor(id.clone()), key: self.key.clone() })
            }
            _ => Err(Error::Forbidden("this needs a reader who has signed in")),
        }
    }
}

impl Admin {
    /// Whoever runs a command with the store at hand. Tokens need a key, so the operator can issue none.
    pub const fn operator() -> Self {
        Self(Caller { role: Role::Admin, key: CompactString::const_new("") })
    }

    /// For the methods that serve any caller, each as far as their role allows.
    pub fn caller(&self) -> &Caller {
        &self.0
    }

    /// An admin may read metrics.
    pub fn monitor(&self) -> Monitor {
        Monitor(())
    }

    /// An admin may act for any reader.
    pub fn acting_for(&self, reader: Id) -> ActingFor {
        ActingFor(reader)
    }

    /// An admin may subscribe for any reader or, given none, for the site.
    pub fn subscriber(&self, reader: Option<Id>) -> Subscriber {
        Subscriber { reader, is_admin: true }
    }
}

impl ActingFor {
    /// The reader's id.
    pub fn id(&self) -> &Id {
        &self.0
    }
}

impl SignedIn {
    /// The reader's id.
    pub fn id(&self) -> &Id {
        self.reader.id()
    }

    /// A reader may act for themselves.
    pub fn acting_for(&self) -> &ActingFor {
        &self.reader
    }

    /// Following a feed makes the server fetch, so it takes more than a token that any page hands out.
    pub fn subscriber(&self) -> Subscriber {
        Subscriber { reader: Some(self.id().clone()), is_admin: false }
    }

    pub(super) fn key(&self) -> &str {
        &self.key
    }
}

impl Subscriber {
    /// Whose subscriptions they are. With no reader, they are the site's.
    pub fn reader(&self) -> Option<&Id> {
        self.reader.as_ref()
    }

    pub(crate) fn is_admin(&self) -> bool {
        self.is_admin
    }
}
