//! The OpenAPI document, which the routes fill in, and the page for trying it.

use axum::Router;
use axum::http::header::CONTENT_TYPE;
use axum::routing::get;
use utoipa::OpenApi;
use utoipa::openapi::security::{Http, HttpAuthScheme, SecurityRequirement, SecurityScheme};
use utoipa::openapi::{Content, Ref, ResponseBuilder};
use utoipa_swagger_ui::{Config, SwaggerUi};

use crate::problem::{MEDIA_TYPE, Problem};

const DOCUMENT: &str = "/openapi.json";

#[derive(OpenApi)]
#[openapi(
    info(
        title = "newsvane",
        description = "Articles and reading events in, personal news lists out. \
                       Send a key or a reader token as `Authorization: Bearer KEY`. \
                       An id in a path is percent-encoded."
    ),
    components(schemas(Problem))
)]
struct Outline;

/// The document before any route is added.
pub fn outline() -> utoipa::openapi::OpenApi {
    let mut document = Outline::openapi();
    let bearer = SecurityScheme::Http(Http::new(HttpAuthScheme::Bearer));
    document.components.get_or_insert_default().add_security_scheme("key", bearer);
    document.security = Some(vec![SecurityRequirement::new("key", [""; 0])]);
    document
}

/// Serves the document, with the errors that every route shares, and the page at `/docs`.
pub fn router<S: Clone + Send + Sync + 'static>(mut document: utoipa::openapi::OpenApi) -> Router<S> {
    let problem = ResponseBuilder::new()
        .description("An error")
        .content(MEDIA_TYPE, Content::new(Some(Ref::from_schema_name("Problem"))))
        .build();
    for path in document.paths.paths.values_mut() {
        let operations = [&mut path.get, &mut path.post, &mut path.put, &mut path.patch, &mut path.delete];
        for operation in operations.into_iter().flatten() {
            operation.responses.responses.insert("default".into(), problem.clone().into());
        }
    }
    let json = document.to_json().expect("the document has only text for keys");
    let reply = ([(CONTENT_TYPE, "application/json")], axum::body::Bytes::from(json));
    // The validator is a third party's site, which the page would otherwise send our address to.
    let page = Config::from(DOCUMENT).use_base_layout().validator_url("none").try_it_out_enabled(true);
    Router::new().route(DOCUMENT, get(async move || reply)).merge(SwaggerUi::new("/docs").config(page))
}
