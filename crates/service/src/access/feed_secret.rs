//! The secret in the address of a reader's own Atom feed. It opens that feed and nothing else.

use newsvane_records::Timestamp;
use serde::{Deserialize, Serialize};

use super::signed::{Claims, Purpose, Standing};
use super::{Access, Caller, SignedIn};
use crate::{Error, Result, choice_kinds};

const SECONDS: f64 = 100.0 * 365.0 * 86_400.0;

/// Says which secret is in force. It is exported with its reader, and the secret cannot be made from it.
#[derive(PartialEq, Serialize, Deserialize)]
pub(crate) struct FeedGrant {
    key: String,
    expires: Timestamp,
}

impl Access {
    /// The secret of a reader's feed, if they have turned that on and the key behind it still stands.
    pub fn feed_secret(&self, reader: &SignedIn) -> Result<Option<String>> {
        let (serial, reader) =
            (reader.acting_for().pass().map_or(0, |pass| pass.serial), reader.id().clone());
        let grant = self.node.read()?.reader_choice(&reader, choice_kinds::ATOM)?;
        let Some(FeedGrant { key, expires }) = grant else { return Ok(None) };
        let claims = Claims { key, reader, standing: Standing::Reader, expires, session: None, serial };
        match self.sign(Purpose::Feed, &claims) {
            Err(Error::Unauthenticated(_)) => Ok(None),
            signed => signed.map(Some),
        }
    }

    /// Gives a reader's feed a new secret, or turns it off. Either way the old secret stops working.
    pub fn reset_feed_secret(&self, reader: &SignedIn, is_on: bool) -> Result<()> {
        let grant = FeedGrant { key: reader.key().into(), expires: Timestamp::now().plus_seconds(SECONDS) };
        self.node.write_with(reader.acting_for().pass(), |writer| {
            Ok(writer.set_reader_choice(reader.id(), choice_kinds::ATOM, is_on.then_some(&grant))?)
        })
    }

    /// The caller for whom the feed with this secret is to be made.
    pub fn open_feed(&self, secret: &str) -> Result<Caller> {
        let claims = self.verify(Purpose::Feed, secret).ok();
        let claims = claims.ok_or(Error::NotFound("feed"))?;
        let in_force = self.node.read()?.reader_choice(&claims.reader, choice_kinds::ATOM)?;
        let is_in_force = in_force == Some(FeedGrant { key: claims.key.clone(), expires: claims.expires });
        is_in_force.then(|| claims.caller()).ok_or(Error::NotFound("feed"))
    }
}
