//! The routes, one module for each part of the API.

mod access;
mod articles;
mod events;
mod experiments;
mod lists;
mod operations;
mod origin;
mod readers;
mod script;

use std::sync::Arc;
use std::time::Duration;

use axum::Router;
use axum::http::Method;
use axum::http::header::{AUTHORIZATION, CONTENT_TYPE, RETRY_AFTER};
use axum::middleware::from_fn_with_state;
use tower_http::cors::{AllowOrigin, CorsLayer};
use utoipa_axum::router::OpenApiRouter;

use crate::app::Shared;
use crate::problem::{Code, Problem};
use crate::settings::Origin;
use crate::{Settings, gate, metrics, openapi};

type Routes = OpenApiRouter<Arc<Shared>>;

pub fn router(app: Arc<Shared>, settings: &Settings) -> Router {
    let (router, document) = Routes::with_openapi(openapi::outline())
        .merge(lists::routes())
        .merge(articles::routes())
        .merge(events::routes())
        .merge(readers::routes())
        .merge(experiments::routes())
        .merge(access::routes())
        .merge(operations::routes())
        .route_layer(from_fn_with_state(app.clone(), gate::pass))
        .merge(operations::open_routes())
        .split_for_parts();
    let pages = newsvane_web::router(app.service.clone(), settings.busy_requests.get() as usize);
    let router = router
        .merge(openapi::router(document))
        .merge(script::router())
        .merge(pages.route_layer(from_fn_with_state(app.clone(), gate::pass_to_page)))
        .fallback(async || Problem::new(Code::NotFound, "there is no such route: /docs lists them"))
        .method_not_allowed_fallback(async || Problem::new(Code::MethodNotAllowed, "see the Allow header"))
        .layer(from_fn_with_state(app.clone(), metrics::observe))
        .with_state(app);
    if settings.origins.is_empty() { router } else { router.layer(cors(&settings.origins)) }
}

fn cors(origins: &[Origin]) -> CorsLayer {
    let allowed = if origins.iter().any(|Origin(origin)| origin == "*") {
        AllowOrigin::any()
    } else {
        AllowOrigin::list(origins.iter().map(|Origin(origin)| origin.clone()))
    };
    CorsLayer::new()
        .allow_origin(allowed)
        .allow_methods([Method::GET, Method::POST, Method::PATCH, Method::DELETE])
        .allow_headers([AUTHORIZATION, CONTENT_TYPE])
        .expose_headers([RETRY_AFTER])
        .max_age(Duration::from_secs(7200))
}
