//! What surrounds every page: the session, the check on other sites' forms, the layout and the headers.

use axum::extract::{Request, State};
use axum::http::header::{
    CACHE_CONTROL, CONTENT_SECURITY_POLICY, ORIGIN, REFERRER_POLICY, X_CONTENT_TYPE_OPTIONS,
};
use axum::http::{HeaderMap, Method};
use axum::middleware::Next;
use axum::response::{Html, IntoResponse, Response};

use crate::App;
use crate::address::{is_ours, see, with_query};
use crate::failure::Failure;
use crate::layout::{Frame, Page};
use crate::visit::Visit;

/// No inline script or style, and nothing from another site but articles' pictures.
const POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' https: http:; \
    connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'";

pub async fn surround(State(app): State<App>, request: Request, next: Next) -> Response {
    let (mut head, body) = request.into_parts();
    let visit = Visit::of(&head, &app);
    let (frame, is_get) = (Frame::of(&head, visit.clone()), head.method == Method::GET);
    if let Some(visit) = visit {
        head.extensions.insert(visit);
    }
    let mut response = if !head.method.is_safe() && is_from_elsewhere(&head.headers) {
        Failure::Forged.into_response()
    } else {
        next.run(Request::from_parts(head, body)).await
    };
    let page = match response.extensions_mut().remove::<Failure>() {
        Some(Failure::SignedOut) if is_get => {
            let back = if frame.here == "/" { "" } else { &frame.here };
            response = see(&with_query("/sign-in", &[("back", back)]));
            None
        }
        Some(failure) => Some(failure.page(frame.t)),
        None => response.extensions_mut().remove::<Page>().map(Ok),
    };
    if let Some(page) = page {
        response = match page.and_then(|page| frame.around(&page)) {
            Ok(html) => (response.status(), Html(html)).into_response(),
            Err(failure) => failure.into_response(),
        };
    }
    let headers = [
        (CONTENT_SECURITY_POLICY, POLICY),
        (CACHE_CONTROL, "no-store"),
        (REFERRER_POLICY, "same-origin"),
        (X_CONTENT_TYPE_OPTIONS, "nosniff"),
    ];
    (headers, response).into_response()
}

/// Whether the browser says that another site started the request.
pub fn is_from_elsewhere(request: &HeaderMap) -> bool {
    let header = |name| request.get(name).map(|value| value.to_str().unwrap_or_default());
    match (header("sec-fetch-site"), header(ORIGIN.as_str())) {
        (Some(site), _) => !matches!(site, "same-origin" | "none"),
        // Over plain HTTP, browsers send only this.
        (None, Some(origin)) => !is_ours(origin, request),
        (None, None) => false,
    }
}
