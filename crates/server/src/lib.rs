//! The HTTP API over a [`Service`](newsvane_service::Service).
//!
//! A request passes `metrics` (counted and logged), then `gate` (key, rate and size), then its route.
//! Routes only translate: the rules are the service's.

mod app;
mod extract;
mod gate;
mod listen;
mod metrics;
mod openapi;
mod problem;
mod routes;
mod settings;
mod subscriber;

pub use listen::Server;
pub use settings::Settings;
