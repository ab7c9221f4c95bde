//! Signing in to the pages. The browser keeps signed claims, never the key, and the API refuses them.

use newsvane_records::{Id, Timestamp};

use super::signed::{Claims, Purpose, Standing};
use super::{Access, Admin, Caller, Role, SignOuts, SignedIn, invited, random_text};
use crate::{Error, Result};

const ADMIN_SECONDS: f64 = 30.0 * 86_400.0;
/// The reader that an admin is, unless they name another.
pub(super) const OWNER: &str = "owner";

/// Somebody who is signed in.
#[derive(Clone, Debug)]
pub struct Session {
    /// Whose pages they see.
    pub reader: SignedIn,
    /// Acts for that reader and no more, even if they signed in with an admin key.
    pub caller: Caller,
    /// Their further powers, if they did.
    pub admin: Option<Admin>,
}

/// What a browser keeps in order to stay signed in.
pub struct SessionCookie {
    /// For [`Access::resume_session`].
    pub value: String,
    /// When it stops working. Signing out, or revoking the key behind it, ends it sooner.
    pub expires: Timestamp,
}

impl Access {
    /// Signs in with a reader's token, for as long as that lasts, or with an admin key as any `reader` who
    /// was not invited.
    pub fn open_session(&self, credential: &str, reader: Option<Id>) -> Result<SessionCookie> {
        let caller = self.authenticate(credential)?;
        let session = Some(random_text::<16>()?);
        let claims = match caller.role {
            Role::Admin => {
                let reader = reader.map_or_else(|| OWNER.parse().map_err(Error::internal), Ok)?;
                if reader.as_str() != OWNER {
                    invited::refuse_onlooker(&self.node.read()?, &caller.acting_for(reader.clone())?)?;
                }
                let (serial, expires) =
                    (self.serial_of(&reader)?, Timestamp::now().plus_seconds(ADMIN_SECONDS));
                Claims { key: caller.key.into(), reader, standing: Standing::Admin, expires, session, serial }
            }
            Role::Reader { visitor: false, .. } => {
                self.note_visit(&caller.signed_in()?)?;
                Claims { session, ..self.verify(Purpose::Token, credential)? }
            }
            // Anybody can get a visitor's token, with the key that is in the publisher's pages.
            _ => return Err(Error::Forbidden("signing in needs an admin key or a named reader's token")),
        };
        Ok(SessionCookie { value: self.sign(Purpose::Session, &claims)?, expires: claims.expires })
    }

    /// Recognises a session's cookie. It does no I/O.
    pub fn resume_session(&self, cookie: &str) -> Result<Session> {
        let claims = self.verify(Purpose::Session, cookie)?;
        if claims.session.as_ref().is_none_or(|session| self.credentials.read().sign_outs.contains(session)) {
            return Err(Error::Unauthenticated("the session has ended"));
        }
        let caller = claims.caller();
        let admin = match claims.standing {
            Standing::Admin => Some(Caller::with_key(Role::Admin, caller.key.clone()).admin()?),
            Standing::Reader | Standing::Visitor => None,
        };
        Ok(Session { reader: caller.signed_in()?, caller, admin })
    }

    /// Signs out, so that no copy of the cookie works any more. The reader's other sessions go on.
    pub fn close_session(&self, cookie: &str) -> Result<()> {
        match self.verify(Purpose::Session, cookie) {
            Ok(Claims { session: Some(session), expires, .. }) => {
                self.write(|writer| SignOuts::add(writer, &session, expires))
            }
            // It has ended already, as by an erasure.
            _ => Ok(()),
        }
    }
}
