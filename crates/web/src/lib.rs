//! The web pages over a [`Service`]: a news reader, and a console for whoever runs it.
//!
//! A handler takes a `Visit` (who is signed in) or a `Posted` form (the same, and proof that the form is
//! ours), does its work on a blocking thread with `Visit::run`, and returns a `Page`. `guard` puts the page
//! in the layout and adds the security headers. Pages only present: the rules are the service's.

mod address;
mod assets;
mod console;
mod cookies;
mod failure;
mod form;
mod guard;
mod language;
mod layout;
mod model_offer;
mod pages;
mod story;
mod visit;
mod words;

use std::net::IpAddr;
use std::sync::Arc;

use axum::Router;
use axum::extract::DefaultBodyLimit;
use axum::middleware::from_fn_with_state;
use newsvane_service::Service;
use tokio::sync::Semaphore;

/// What every request shares.
#[derive(Clone)]
struct App {
    service: Arc<Service>,
    workers: Arc<Semaphore>,
}

/// The server puts this on a request whose address seems to be a proxy's, which all visitors would then share.
#[derive(Clone, Copy)]
pub struct SharedAddress(pub IpAddr);

type Routes = Router<App>;

/// Every page and asset. At most `workers` requests use the service at once, and more are shed.
///
/// The server that mounts this limits the rate of requests and the size of their bodies.
pub fn router<S>(service: Arc<Service>, workers: usize) -> Router<S> {
    let app = App { service, workers: Arc::new(Semaphore::new(workers)) };
    Routes::new()
        .merge(pages::routes())
        .merge(console::routes())
        .route_layer(from_fn_with_state(app.clone(), guard::surround))
        .merge(assets::routes())
        .layer(DefaultBodyLimit::disable())
        .with_state(app)
}
