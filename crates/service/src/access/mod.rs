//! Who is calling, and what they may do.

mod caller;
mod feed_secret;
mod keyring;
mod keys;
mod sessions;
mod sign_outs;
mod signed;
mod tokens;

use base64::Engine;
use base64::prelude::BASE64_URL_SAFE_NO_PAD as BASE64;

pub use self::caller::{Caller, Role};
pub(crate) use self::feed_secret::FeedGrant;
pub(crate) use self::keyring::Keyring;
pub(crate) use self::keys::StoredKey;
pub use self::keys::{Key, KeyRequest, NewKey, Scope};
pub use self::sessions::{Session, SessionCookie};
pub(crate) use self::sign_outs::SignOuts;
use self::signed::Purpose;
pub use self::tokens::{Token, TokenRequest};
use crate::{Error, Result, Service};

impl Service {
    /// Recognises a key or a reader token. It does no I/O.
    pub fn authenticate(&self, credential: &str) -> Result<Caller> {
        let directory = self.directory.read();
        let keyring = &directory.keyring;
        match keyring.find(credential) {
            Some(caller) => Ok(caller),
            None if credential.starts_with(Purpose::Token.prefix()) => {
                Ok(Purpose::Token.verify(keyring, credential)?.caller())
            }
            None => Err(Error::Unauthenticated("the key is unknown or has been revoked")),
        }
    }
}

/// Unguessable text that is safe in a URL, made from `N` random bytes.
fn random_text<const N: usize>() -> Result<String> {
    let mut bytes = [0; N];
    getrandom::fill(&mut bytes).map_err(|error| Error::Internal(format!("no random numbers: {error}")))?;
    Ok(BASE64.encode(bytes))
}
