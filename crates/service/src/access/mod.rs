//! Who is calling, and what they may do.

mod caller;
mod erased;
mod feed_secret;
pub(crate) mod invited;
mod keyring;
mod keys;
mod rights;
mod sessions;
mod sign_outs;
mod signed;
mod tokens;

use std::sync::Arc;

use base64::Engine;
use base64::prelude::BASE64_URL_SAFE_NO_PAD as BASE64;
use newsvane_store::Writer;
use parking_lot::Mutex;

pub use self::caller::{Caller, Role};
use self::erased::Erased;
pub(crate) use self::feed_secret::FeedGrant;
use self::keyring::Keyring;
pub(crate) use self::keys::StoredKey;
pub use self::keys::{Key, KeyRequest, NewKey, Scope};
pub use self::rights::{ActingFor, Admin, Monitor, SignedIn, Subscriber};
pub use self::sessions::{Session, SessionCookie};
use self::sign_outs::SignOuts;
use self::signed::Purpose;
pub use self::tokens::{Token, TokenRequest};
use crate::mirror::Mirror;
use crate::{Error, Node, Result};

/// Keys, tokens and sessions.
pub struct Access {
    node: Arc<Node>,
    credentials: Mirror<Credentials>,
    erased: Erased,
    /// The hash of the admin key that the operator supplies, which is not stored.
    supplied_key: Mutex<Option<blake3::Hash>>,
}

/// All that recognising a caller takes.
#[derive(Default)]
struct Credentials {
    keyring: Keyring,
    sign_outs: SignOuts,
}

impl Access {
    pub(crate) fn new(node: Arc<Node>) -> Result<Self> {
        let access = Self {
            node,
            credentials: Mirror::default(),
            erased: Erased::default(),
            supplied_key: Mutex::default(),
        };
        access.refresh()?;
        Ok(access)
    }

    /// Recognises a key or a reader token. It does no I/O.
    pub fn authenticate(&self, credential: &str) -> Result<Caller> {
        let key = self.credentials.read().keyring.find(credential);
        match key {
            Some(caller) => Ok(caller),
            None if credential.starts_with(Purpose::Token.prefix()) => {
                Ok(self.verify(Purpose::Token, credential)?.caller())
            }
            None => Err(Error::Unauthenticated("the key is unknown or has been revoked")),
        }
    }

    pub(crate) fn refresh(&self) -> Result<()> {
        self.credentials.refresh(|old| {
            let view = self.node.read()?;
            self.erased.refresh(&view)?;
            let supplied_key = *self.supplied_key.lock();
            let keyring = Keyring::load(&view, supplied_key)?;
            Ok(Credentials { keyring, sign_outs: old.sign_outs.refreshed(&view)? })
        })
    }

    /// Writes keys, sign-outs or erasures, which are in force for callers when this returns.
    pub(crate) fn write<T>(&self, work: impl FnOnce(&mut Writer) -> Result<T>) -> Result<T> {
        let outcome = self.node.store().write(work)?;
        self.refresh()?;
        Ok(outcome)
    }
}

/// Unguessable text that is safe in a URL, made from `N` random bytes.
fn random_text<const N: usize>() -> Result<String> {
    let mut bytes = [0; N];
    getrandom::fill(&mut bytes).map_err(|error| Error::Internal(format!("no random numbers: {error}")))?;
    Ok(BASE64.encode(bytes))
}
