//! The parts of a request that routes take, each refused as a [`Problem`].

use axum::extract::{FromRequestParts, Path};
use axum::http::request::Parts;
use newsvane_records::Id;
use newsvane_records::json::punctuation;
use newsvane_service::{ActingFor, Admin, Caller, Fault, Monitor};
use serde::de::{DeserializeOwned, IgnoredAny};
use serde_path_to_error::Segment;

use crate::gate::Payload;
use crate::problem::{Code, Problem, Reply};

/// A parsed value can take thirty times its text. The largest change of preferences has half this many.
const VALUES: usize = 100_000;

/// Any caller whom the gate let in.
pub struct Who(pub Caller);

/// A right that the caller has. [`ActingFor`] is for the reader whose `{id}` is in the path.
pub struct Proof<T>(pub T);

/// The `{id}` in the path.
pub struct PathId(pub Id);

/// The query string, where a name that is repeated makes a list.
pub struct Query<T>(pub T);

fn from_gate<T: Clone + Send + Sync + 'static>(parts: &Parts) -> Reply<T> {
    parts
        .extensions
        .get()
        .cloned()
        .ok_or_else(|| Problem::new(Code::Internal, "the route is outside the gate"))
}

impl<S: Sync> FromRequestParts<S> for Who {
    type Rejection = Problem;

    async fn from_request_parts(parts: &mut Parts, _: &S) -> Reply<Self> {
        from_gate(parts).map(Self)
    }
}

impl<S: Sync> FromRequestParts<S> for Proof<Admin> {
    type Rejection = Problem;

    async fn from_request_parts(parts: &mut Parts, _: &S) -> Reply<Self> {
        Ok(Self(from_gate::<Caller>(parts)?.admin()?))
    }
}

impl<S: Sync> FromRequestParts<S> for Proof<Monitor> {
    type Rejection = Problem;

    async fn from_request_parts(parts: &mut Parts, _: &S) -> Reply<Self> {
        Ok(Self(from_gate::<Caller>(parts)?.monitor()?))
    }
}

impl<S: Send + Sync> FromRequestParts<S> for PathId {
    type Rejection = Problem;

    async fn from_request_parts(parts: &mut Parts, state: &S) -> Reply<Self> {
        let path = Path::<String>::from_request_parts(parts, state).await;
        let text = path.map_err(|rejection| Problem::invalid("id", rejection.body_text()))?;
        text.parse().map(Self).map_err(|error| Problem::invalid("id", error))
    }
}

impl<S: Send + Sync> FromRequestParts<S> for Proof<ActingFor> {
    type Rejection = Problem;

    async fn from_request_parts(parts: &mut Parts, state: &S) -> Reply<Self> {
        let PathId(reader) = PathId::from_request_parts(parts, state).await?;
        Ok(Self(from_gate::<Caller>(parts)?.acting_for(reader)?))
    }
}

impl<S: Sync, T: DeserializeOwned> FromRequestParts<S> for Query<T> {
    type Rejection = Problem;

    async fn from_request_parts(parts: &mut Parts, _: &S) -> Reply<Self> {
        let query =
            serde_html_form::Deserializer::from_bytes(parts.uri.query().unwrap_or_default().as_bytes());
        serde_path_to_error::deserialize(query).map(Self).map_err(|error| located(&error))
    }
}

impl<S: Sync> FromRequestParts<S> for Payload {
    type Rejection = Problem;

    async fn from_request_parts(parts: &mut Parts, _: &S) -> Reply<Self> {
        from_gate(parts)
    }
}

impl Payload {
    /// The body as JSON. No body is an empty object.
    pub fn parse<T: DeserializeOwned>(&self) -> Reply<T> {
        self.parse_with_room(0)
    }

    /// The same, for a request to which the settings allow `more` values.
    pub fn parse_with_room<T: DeserializeOwned>(&self, more: usize) -> Reply<T> {
        let limit = VALUES.saturating_add(more);
        let mut values = punctuation(&self.0).filter(|mark| b"[{,".contains(mark));
        if self.0.len() > limit && values.nth(limit).is_some() {
            return Err(Problem::new(Code::TooLarge, format!("the limit is {limit} values a request")));
        }
        self.parse_any_size()
    }

    fn parse_any_size<T: DeserializeOwned>(&self) -> Reply<T> {
        let json = if self.0.is_empty() { b"{}" } else { &self.0[..] };
        // Tracking the path is slow, so it is done only to explain a failure.
        serde_json::from_slice(json).map_err(|error| {
            match serde_path_to_error::deserialize::<_, T>(&mut serde_json::Deserializer::from_slice(json)) {
                Err(tracked) if error.is_data() => located(&tracked),
                _ => Problem::new(Code::MalformedJson, error),
            }
        })
    }

    /// The body as a batch, whose length `admit` checks before any item takes up memory.
    pub fn parse_batch<T: DeserializeOwned>(
        &self,
        admit: impl FnOnce(usize) -> newsvane_service::Result<()>,
    ) -> Reply<Vec<T>> {
        if self.0.trim_ascii_start().starts_with(b"{") {
            return Err(Problem::new(Code::InvalidInput, "send an array, even of one item: [{...}]"));
        }
        admit(self.parse_any_size::<Vec<IgnoredAny>>()?.len())?;
        self.parse_any_size()
    }
}

fn located(error: &serde_path_to_error::Error<impl ToString>) -> Problem {
    let message = error.inner().to_string();
    let mut segments = error.path().iter().peekable();
    let index = match segments.next_if(|segment| matches!(segment, Segment::Seq { .. })) {
        Some(Segment::Seq { index }) => Some(*index),
        _ => None,
    };
    // A missing field is named only in the message.
    let missing = message.strip_prefix("missing field `").and_then(|rest| rest.split('`').next());
    let names: Vec<_> = segments.map(Segment::to_string).chain(missing.map(String::from)).collect();
    let field = (!names.is_empty()).then(|| names.join(".").replace(".[", "["));
    Problem::of(Code::InvalidInput, Fault { index, field, message })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn one_object_in_place_of_a_batch_is_told_the_cure() {
        let problem = Payload(r#" {"id": "a"}"#.into()).parse_batch::<IgnoredAny>(|_| Ok(())).unwrap_err();
        assert!(format!("{problem:?}").contains("send an array"), "{problem:?}");
    }
}
