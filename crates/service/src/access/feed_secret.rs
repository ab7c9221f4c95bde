//! The secret in the address of a reader's own Atom feed. It opens that feed and nothing else.

use newsvane_records::Timestamp;
use serde::{Deserialize, Serialize};

use super::Caller;
use super::signed::{Claims, Purpose, Standing};
use crate::{Error, Result, Service, kinds};

const SECONDS: f64 = 100.0 * 365.0 * 86_400.0;

/// Says which secret is in force. It is exported with its reader, and the secret cannot be made from it.
#[derive(PartialEq, Serialize, Deserialize)]
pub(crate) struct FeedGrant {
    key: String,
    expires: Timestamp,
}

impl Service {
    /// The secret of the caller's feed, if they have turned that on and the key behind it still stands.
    pub fn feed_secret(&self, caller: &Caller) -> Result<Option<String>> {
        let reader = caller.own_reader()?.clone();
        let grant = self.store.read()?.reader_choice(&reader, kinds::ATOM)?;
        let Some(FeedGrant { key, expires }) = grant else { return Ok(None) };
        let claims = Claims { key, reader, standing: Standing::Reader, expires, session: None };
        match self.sign(Purpose::Feed, &claims) {
            Err(Error::Unauthenticated(_)) => Ok(None),
            signed => signed.map(Some),
        }
    }

    /// Gives the caller's feed a new secret, or turns it off. Either way the old secret stops working.
    pub fn reset_feed_secret(&self, caller: &Caller, is_on: bool) -> Result<()> {
        let reader = caller.own_reader()?;
        let grant =
            FeedGrant { key: caller.key.to_string(), expires: Timestamp::now().plus_seconds(SECONDS) };
        self.write(|writer| Ok(writer.set_reader_choice(reader, kinds::ATOM, is_on.then_some(&grant))?))
    }

    /// The caller for whom the feed with this secret is to be made.
    pub fn open_feed(&self, secret: &str) -> Result<Caller> {
        let claims = Purpose::Feed.verify(&self.directory.read().keyring, secret).ok();
        let claims = claims.ok_or(Error::NotFound("feed"))?;
        let in_force = self.store.read()?.reader_choice(&claims.reader, kinds::ATOM)?;
        let is_in_force = in_force == Some(FeedGrant { key: claims.key.clone(), expires: claims.expires });
        is_in_force.then(|| claims.caller()).ok_or(Error::NotFound("feed"))
    }
}
