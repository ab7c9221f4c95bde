//! Why there is no page to show, and the page that says so.

use askama::Template;
use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};
use newsvane_service::Error;

use crate::layout::Page;
use crate::words::Words;

pub type Reply<T = Page> = Result<T, Failure>;

#[derive(Clone, Debug)]
pub enum Failure {
    SignedOut,
    /// A form did not come from one of our pages.
    Forged,
    Forbidden,
    Missing,
    /// What is wrong with the input.
    Input(String),
    Busy,
    Internal,
}

#[derive(Template)]
#[template(path = "failure.html")]
struct View<'a> {
    t: Words,
    heading: &'a str,
    detail: &'a str,
}

impl Failure {
    pub fn input(cause: impl ToString) -> Self {
        Self::Input(cause.to_string())
    }

    pub fn internal(error: impl std::fmt::Display) -> Self {
        tracing::error!(%error, "a page failed");
        Self::Internal
    }

    pub fn page(&self, t: Words) -> Reply {
        let (heading, detail) = match self {
            Self::SignedOut => (t.sign_in(), ""),
            Self::Forged => (t.failed_input(), t.failed_forged()),
            Self::Forbidden => (t.failed_forbidden(), ""),
            Self::Missing => (t.failed_missing(), ""),
            Self::Input(cause) => (t.failed_input(), cause.as_str()),
            Self::Busy => (t.failed_input(), t.failed_busy()),
            Self::Internal => (t.failed_input(), t.failed_internal()),
        };
        Page::new(heading, &View { t, heading, detail })
    }
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        match error {
            Error::Invalid(fault) | Error::TooLarge(fault) => Self::Input(fault.message),
            Error::Conflict(_) | Error::Feed(_) | Error::OverQuota(_) => Self::input(error),
            Error::Unauthenticated(_) => Self::SignedOut,
            Error::Forbidden(_) => Self::Forbidden,
            Error::NotFound(_) => Self::Missing,
            _ if error.is_temporary() => Self::Busy,
            _ => Self::internal(error),
        }
    }
}

/// The guard, which knows the language, writes the body.
impl IntoResponse for Failure {
    fn into_response(self) -> Response {
        let status = match self {
            Self::SignedOut | Self::Forged | Self::Forbidden => StatusCode::FORBIDDEN,
            Self::Missing => StatusCode::NOT_FOUND,
            Self::Input(_) => StatusCode::BAD_REQUEST,
            Self::Busy => StatusCode::SERVICE_UNAVAILABLE,
            Self::Internal => StatusCode::INTERNAL_SERVER_ERROR,
        };
        (status, axum::Extension(self)).into_response()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_store_that_an_import_holds_is_busy_and_has_not_failed() {
        let failure = Failure::from(Error::Store(newsvane_store::Error::Busy));
        assert_eq!(failure.into_response().status(), StatusCode::SERVICE_UNAVAILABLE);
    }
}
