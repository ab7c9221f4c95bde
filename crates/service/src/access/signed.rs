//! Claims about a reader, signed so that nothing need be stored to check them.

use base64::Engine;
use newsvane_records::{Id, Timestamp};
use newsvane_store::{Error as StoreError, Pass, Tombstone};
use serde::{Deserialize, Serialize};

use super::{Access, BASE64, Caller, Keyring, Role};
use crate::{Error, Result};

/// What signed text is for. The signature covers it, so that one kind cannot pass for another.
#[derive(Clone, Copy)]
pub(super) enum Purpose {
    Token,
    Session,
    Feed,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Claims {
    /// The id of the key that vouches for the rest.
    pub key: String,
    pub reader: Id,
    pub standing: Standing,
    pub expires: Timestamp,
    /// Tells a session from the others that the same link has opened.
    pub session: Option<String>,
    /// The serial of their [`Pass`]. It follows the rest unless it is 0, as in all that earlier versions signed.
    #[serde(skip)]
    pub serial: i64,
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub(super) enum Standing {
    Reader,
    Visitor,
    Admin,
}

impl Claims {
    /// A caller who can act for the reader, and do no more.
    pub fn caller(&self) -> Caller {
        let role = Role::Reader { id: self.reader.clone(), visitor: self.standing == Standing::Visitor };
        let came_by_link = self.standing == Standing::Reader;
        Caller { role, key: self.key.as_str().into(), pass: Some(self.pass()), came_by_link }
    }

    fn pass(&self) -> Pass {
        Pass { reader: Tombstone::of(&self.reader), serial: self.serial }
    }

    fn encoded(&self) -> postcard::Result<Vec<u8>> {
        if self.serial == 0 { postcard::to_stdvec(self) } else { postcard::to_stdvec(&(self, self.serial)) }
    }

    fn decoded(bytes: &[u8]) -> postcard::Result<Self> {
        let (claims, rest) = postcard::take_from_bytes(bytes)?;
        Ok(Self { serial: if rest.is_empty() { 0 } else { postcard::from_bytes(rest)? }, ..claims })
    }
}

impl Purpose {
    pub fn prefix(self) -> &'static str {
        match self {
            Self::Token => "nv_reader_",
            Self::Session => "nv_session_",
            Self::Feed => "nv_feed_",
        }
    }

    fn signature(self, keyring: &Keyring, key: &str, message: &[u8]) -> Option<blake3::Hash> {
        keyring.sign(key, &[self.prefix().as_bytes(), message].concat())
    }

    fn verify(self, keyring: &Keyring, text: &str) -> Result<Claims> {
        let signed = || {
            let bytes = BASE64.decode(text.strip_prefix(self.prefix())?).ok()?;
            let (message, signature) = bytes.split_last_chunk::<32>()?;
            let claims = Claims::decoded(message).ok()?;
            // Hashes compare in constant time.
            (self.signature(keyring, &claims.key, message)? == *signature).then_some(claims)
        };
        let claims =
            signed().ok_or(Error::Unauthenticated("the token is not valid, or its key has been revoked"))?;
        if claims.expires <= Timestamp::now() {
            return Err(Error::Unauthenticated("the token has expired"));
        }
        Ok(claims)
    }
}

impl Access {
    /// The claims in signed text, if they still stand. It does no I/O.
    pub(super) fn verify(&self, purpose: Purpose, text: &str) -> Result<Claims> {
        let claims = purpose.verify(&self.credentials.read().keyring, text)?;
        if self.erased.voids(claims.pass()) {
            return Err(StoreError::Erased.into());
        }
        Ok(claims)
    }

    /// The serial for a credential that is issued to a reader now.
    pub(super) fn serial_of(&self, reader: &Id) -> Result<i64> {
        let reader = Tombstone::of(reader);
        // Lists outlast the database, and so should the way to them.
        match (!self.node.is_degraded()).then(|| self.node.store().read()?.pass(reader)) {
            None | Some(Err(StoreError::Unavailable(_))) => Ok(self.erased.serial(reader)),
            Some(pass) => Ok(pass?.serial),
        }
    }

    pub(super) fn sign(&self, purpose: Purpose, claims: &Claims) -> Result<String> {
        self.ensure_secret()?;
        let mut bytes = claims.encoded().map_err(Error::internal)?;
        let signature = purpose.signature(&self.credentials.read().keyring, &claims.key, &bytes);
        bytes.extend(signature.ok_or(Error::Unauthenticated("the key has been revoked"))?.as_bytes());
        Ok(format!("{}{}", purpose.prefix(), BASE64.encode(bytes)))
    }
}
