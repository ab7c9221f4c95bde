//! Errors as `application/problem+json`, and the one table of their codes and statuses.

use axum::Json;
use axum::http::header::{ACCEPT_ENCODING, CONTENT_TYPE, RETRY_AFTER, WWW_AUTHENTICATE};
use axum::http::{HeaderValue, StatusCode};
use axum::response::{IntoResponse, Response};
use newsvane_service::{Error, Fault};
use newsvane_store::Error as StoreError;
use serde::Serialize;
use utoipa::ToSchema;

pub const MEDIA_TYPE: &str = "application/problem+json";

/// A message may quote the input, which may be long.
const DETAIL_CHARACTERS: usize = 500;
/// A quota comes back bit by bit, and by default this is enough for a full batch.
const QUOTA_RETRY_SECONDS: u32 = 20;

pub type Reply<T> = Result<T, Problem>;

/// The stable name of a kind of error.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum Code {
    MalformedJson,
    InvalidInput,
    Unauthenticated,
    Forbidden,
    NotFound,
    MethodNotAllowed,
    Timeout,
    Conflict,
    TooLarge,
    UnsupportedEncoding,
    RateLimited,
    Internal,
    NotReady,
    Overloaded,
    StoreBusy,
    StoreUnavailable,
    StoreFailed,
    DiskFull,
}

impl Code {
    fn status(self) -> StatusCode {
        match self {
            Self::MalformedJson | Self::InvalidInput => StatusCode::BAD_REQUEST,
            Self::Unauthenticated => StatusCode::UNAUTHORIZED,
            Self::Forbidden => StatusCode::FORBIDDEN,
            Self::NotFound => StatusCode::NOT_FOUND,
            Self::MethodNotAllowed => StatusCode::METHOD_NOT_ALLOWED,
            Self::Timeout => StatusCode::REQUEST_TIMEOUT,
            Self::Conflict => StatusCode::CONFLICT,
            Self::TooLarge => StatusCode::PAYLOAD_TOO_LARGE,
            Self::UnsupportedEncoding => StatusCode::UNSUPPORTED_MEDIA_TYPE,
            Self::RateLimited => StatusCode::TOO_MANY_REQUESTS,
            Self::Internal => StatusCode::INTERNAL_SERVER_ERROR,
            Self::NotReady
            | Self::Overloaded
            | Self::StoreBusy
            | Self::StoreUnavailable
            | Self::StoreFailed => StatusCode::SERVICE_UNAVAILABLE,
            Self::DiskFull => StatusCode::INSUFFICIENT_STORAGE,
        }
    }
}

/// What went wrong, after RFC 9457.
#[derive(Debug, Serialize, ToSchema)]
pub struct Problem {
    /// The HTTP status.
    status: u16,
    /// The status in words.
    title: &'static str,
    code: Code,
    /// The cause, for people. Its wording may change.
    detail: String,
    /// The place in the batch of the item at fault, from 0.
    #[serde(skip_serializing_if = "Option::is_none")]
    index: Option<usize>,
    /// The field at fault.
    #[serde(skip_serializing_if = "Option::is_none")]
    field: Option<String>,
    #[serde(skip)]
    retry_seconds: u32,
}

impl Problem {
    pub fn new(code: Code, detail: impl ToString) -> Self {
        Self::of(code, Fault { message: detail.to_string(), ..Fault::default() })
    }

    pub fn of(code: Code, Fault { index, field, message }: Fault) -> Self {
        let (status, cut) = (code.status(), |text: String| text.chars().take(DETAIL_CHARACTERS).collect());
        let title = status.canonical_reason().unwrap_or_default();
        Self {
            status: status.as_u16(),
            title,
            code,
            detail: cut(message),
            index,
            field: field.map(cut),
            retry_seconds: 1,
        }
    }

    pub fn invalid(field: &str, message: impl ToString) -> Self {
        Self::of(
            Code::InvalidInput,
            Fault { index: None, field: Some(field.into()), message: message.to_string() },
        )
    }

    pub fn overloaded() -> Self {
        Self::new(Code::Overloaded, "the server has more work than it can take: try again shortly")
    }

    /// The whole reply to a connection that is closed unheard.
    pub fn farewell(&self) -> String {
        let (status, body) = (self.code.status(), serde_json::to_string(self).unwrap_or_default());
        format!(
            "HTTP/1.1 {status}\r\nconnection: close\r\nretry-after: 1\r\ncontent-type: {MEDIA_TYPE}\r\n\
             content-length: {}\r\n\r\n{body}",
            body.len()
        )
    }
}

impl From<Error> for Problem {
    fn from(error: Error) -> Self {
        let code = match error {
            Error::Invalid(fault) => return Self::of(Code::InvalidInput, fault),
            Error::TooLarge(fault) => return Self::of(Code::TooLarge, fault),
            Error::OverQuota(detail) => {
                return Self { retry_seconds: QUOTA_RETRY_SECONDS, ..Self::new(Code::RateLimited, detail) };
            }
            Error::Feed(_) => Code::InvalidInput,
            Error::Unauthenticated(_) => Code::Unauthenticated,
            Error::Forbidden(_) => Code::Forbidden,
            Error::NotFound(_) => Code::NotFound,
            Error::Conflict(_) => Code::Conflict,
            Error::NotReady | Error::Behind => Code::NotReady,
            Error::Store(StoreError::Full) => Code::DiskFull,
            Error::Store(StoreError::Busy) => Code::StoreBusy,
            // The cause names the database's hosts, and is logged once for the whole outage.
            Error::Store(StoreError::Unavailable(_)) => {
                return Self::new(Code::StoreUnavailable, "the database is unavailable: try again shortly");
            }
            Error::Store(_) => Code::StoreFailed,
            Error::File(_) | Error::Incomplete(_) | Error::Internal(_) => Code::Internal,
        };
        if matches!(error, Error::Store(_)) || code == Code::Internal {
            tracing::error!(%error, "a request failed");
        }
        Self::new(code, error)
    }
}

impl IntoResponse for Problem {
    fn into_response(self) -> Response {
        let advice = match self.code.status() {
            StatusCode::UNSUPPORTED_MEDIA_TYPE => {
                Some([(ACCEPT_ENCODING, HeaderValue::from_static("identity"))])
            }
            StatusCode::UNAUTHORIZED => Some([(WWW_AUTHENTICATE, HeaderValue::from_static("Bearer"))]),
            StatusCode::TOO_MANY_REQUESTS | StatusCode::SERVICE_UNAVAILABLE => {
                Some([(RETRY_AFTER, self.retry_seconds.into())])
            }
            _ => None,
        };
        let media_type = [(CONTENT_TYPE, HeaderValue::from_static(MEDIA_TYPE))];
        (self.code.status(), media_type, advice, Json(self)).into_response()
    }
}
