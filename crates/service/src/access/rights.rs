//! Proofs of rights. A method that needs a right takes its proof, so no front end can forget a check.
//!
//! A proof comes only from a [`Caller`] who has the right, or from the proof of a wider one.

use compact_str::CompactString;
use newsvane_records::Id;
use newsvane_store::Pass;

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
pub struct ActingFor {
    id: Id,
    by: Caller,
}

/// A reader in person, who has signed in. A visitor has not, as anybody can become one.
#[derive(Clone, Debug)]
pub struct SignedIn(ActingFor);

/// The right to see and change one reader's subscriptions, or the site's.
#[derive(Clone, Debug)]
pub struct Subscriber {
    reader: Option<Id>,
    by: Caller,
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
            Role::Admin => Ok(ActingFor { id: reader, by: self.clone() }),
            Role::Reader { id, .. } if *id == reader => Ok(ActingFor { id: reader, by: self.clone() }),
            _ => Err(Error::Forbidden("acting for a reader needs an admin key or that reader's token")),
        }
    }

    /// Refuses all but readers who have signed in.
    pub fn signed_in(&self) -> Result<SignedIn> {
        match &self.role {
            Role::Reader { id, visitor: false } => self.acting_for(id.clone()).map(SignedIn),
            _ => Err(Error::Forbidden("this needs a reader who has signed in")),
        }
    }
}

impl Admin {
    /// Whoever runs a command with the store at hand. Tokens need a key, so the operator can issue none.
    pub const fn operator() -> Self {
        Self(Caller::with_key(Role::Admin, CompactString::const_new("")))
    }

    /// For the methods that serve any caller, each as far as their role allows.
    pub fn caller(&self) -> &Caller {
        &self.0
    }

    /// An admin may read metrics.
    pub fn monitor(&self) -> Monitor {
        Monitor(())
    }

    /// An admin may act for any reader, though a key is not shown what is held of one who was invited.
    pub fn acting_for(&self, reader: Id) -> ActingFor {
        ActingFor { id: reader, by: self.0.clone() }
    }

    /// An admin may subscribe for any reader or, given none, for the site.
    pub fn subscriber(&self, reader: Option<Id>) -> Subscriber {
        Subscriber { reader, by: self.0.clone() }
    }
}

impl ActingFor {
    /// The reader's id.
    pub fn id(&self) -> &Id {
        &self.id
    }

    pub(crate) fn pass(&self) -> Option<Pass> {
        self.by.pass
    }

    pub(crate) fn is_by_admin(&self) -> bool {
        self.by.is_admin()
    }

    pub(super) fn is_by_admin_key(&self) -> bool {
        self.by.has_admin_key()
    }
}

impl SignedIn {
    /// The reader's id.
    pub fn id(&self) -> &Id {
        self.0.id()
    }

    /// A reader may act for themselves.
    pub fn acting_for(&self) -> &ActingFor {
        &self.0
    }

    /// Following a feed makes the server fetch, so it takes more than a token that any page hands out.
    pub fn subscriber(&self) -> Subscriber {
        Subscriber { reader: Some(self.id().clone()), by: self.0.by.clone() }
    }

    /// The id of the key that vouches for them.
    pub(super) fn key(&self) -> &str {
        &self.0.by.key
    }

    pub(super) fn came_by_link(&self) -> bool {
        self.0.by.came_by_link
    }
}

impl Subscriber {
    /// Whose subscriptions they are. With no reader, they are the site's.
    pub fn reader(&self) -> Option<&Id> {
        self.reader.as_ref()
    }

    pub(crate) fn is_admin(&self) -> bool {
        self.by.is_admin()
    }

    pub(crate) fn pass(&self) -> Option<Pass> {
        self.by.pass
    }

    pub(crate) fn came_by_link(&self) -> bool {
        self.by.came_by_link
    }
}
