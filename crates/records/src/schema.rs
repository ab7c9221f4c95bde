//! OpenAPI schemas for the records whose JSON is written by hand.

use utoipa::openapi::schema::{AnyOfBuilder, ObjectBuilder, Schema, SchemaFormat, Type};
use utoipa::openapi::{KnownFormat, RefOr};
use utoipa::{PartialSchema, ToSchema};

use crate::{Id, Timestamp};

impl ToSchema for Id {}

impl PartialSchema for Id {
    fn schema() -> RefOr<Schema> {
        let text = of(Type::String).min_length(Some(1)).max_length(Some(Self::MAX_BYTES));
        either(text, Type::Integer, "Opaque text of up to 2,048 bytes. An integer means its digits.", "a-1")
    }
}

impl ToSchema for Timestamp {}

impl PartialSchema for Timestamp {
    fn schema() -> RefOr<Schema> {
        let text = of(Type::String).format(Some(SchemaFormat::KnownFormat(KnownFormat::DateTime)));
        let about = "RFC 3339, or Unix seconds or milliseconds. Replies use RFC 3339 in UTC.";
        either(text, Type::Number, about, "2027-01-02T08:00:00+08:00")
    }
}

fn of(kind: Type) -> ObjectBuilder {
    ObjectBuilder::new().schema_type(kind)
}

fn either(text: ObjectBuilder, number: Type, description: &str, example: &str) -> RefOr<Schema> {
    let schema = AnyOfBuilder::new().item(text).item(of(number));
    Schema::AnyOf(schema.description(Some(description)).examples([example]).build()).into()
}
