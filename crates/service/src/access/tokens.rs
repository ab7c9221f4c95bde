use newsvane_records::{Id, Timestamp};
use newsvane_store::ERASURE_DAYS;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::signed::{Claims, Purpose, Standing};
use super::{Access, Caller, Role, random_text};
use crate::{Error, Result};

const DAY: u32 = 86_400;
const READER_SECONDS: u32 = DAY;
/// A visitor's token is all that links them to their history, and they cannot sign in for another.
const VISITOR_SECONDS: u32 = 180 * DAY;
const MOST_SECONDS: u32 = ERASURE_DAYS * DAY;

/// The token to issue.
#[derive(Clone, Debug, Default, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct TokenRequest {
    /// Whom it acts for, which only an admin may choose. Without this, it is for a new visitor.
    pub reader: Option<Id>,
    /// How long it lasts: by default a day for a reader and 180 days for a visitor, and at most 400 days.
    #[schema(minimum = 1, maximum = 34_560_000)]
    pub seconds: Option<u32>,
}

/// A signed token that lets a browser act for one reader.
#[derive(Serialize, ToSchema)]
pub struct Token {
    /// What to send after `Authorization: Bearer`.
    pub token: String,
    /// Whom it acts for.
    pub reader: Id,
    /// When it stops working.
    pub expires: Timestamp,
}

impl Access {
    /// Issues a token. Nothing is stored about its reader until it is used to send something.
    pub fn issue_token(&self, caller: &Caller, request: TokenRequest) -> Result<Token> {
        let visitor = request.reader.is_none();
        if !(visitor && caller.role == Role::Site) {
            caller.admin()?;
        }
        let seconds = request.seconds.unwrap_or(if visitor { VISITOR_SECONDS } else { READER_SECONDS });
        if !(1..=MOST_SECONDS).contains(&seconds) {
            return Err(Error::invalid("seconds", format!("give from 1 to {MOST_SECONDS}")));
        }
        let reader = match request.reader {
            Some(reader) => reader,
            None => format!("visitor-{}", random_text::<15>()?).parse().map_err(Error::internal)?,
        };
        let expires = Timestamp::now().plus_seconds(seconds.into());
        let standing = if visitor { Standing::Visitor } else { Standing::Reader };
        let serial = if visitor { 0 } else { self.serial_of(&reader)? };
        let claims = Claims { key: caller.key.to_string(), reader, standing, expires, session: None, serial };
        Ok(Token { token: self.sign(Purpose::Token, &claims)?, reader: claims.reader, expires })
    }
}
