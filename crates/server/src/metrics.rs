use std::time::Instant;

use axum::extract::{MatchedPath, Request};
use axum::http::Method;
use axum::middleware::Next;
use axum::response::Response;
use newsvane_service::{Measurement, Status};
use prometheus_client::encoding::{EncodeLabelSet, prometheus_text};
use prometheus_client::metrics::counter::{ConstCounter, Counter};
use prometheus_client::metrics::family::Family;
use prometheus_client::metrics::gauge::ConstGauge;
use prometheus_client::metrics::histogram::{Histogram, exponential_buckets};
use prometheus_client::registry::Registry;

use crate::app::App;
use crate::gate::Doubts;

/// Routes are labelled by their patterns, so no id or key reaches a metric or a log.
#[derive(Clone, Debug, PartialEq, Eq, Hash, EncodeLabelSet)]
struct Labels {
    method: &'static str,
    route: String,
    status: u16,
}

/// The server's own figures.
pub struct Metrics {
    requests: Family<Labels, Histogram, fn() -> Histogram>,
    pub refused_connections: Counter,
    pub evicted_connections: Counter,
    pub doubts: Doubts,
}

impl Metrics {
    pub fn new() -> Self {
        let histogram: fn() -> Histogram = || Histogram::new(exponential_buckets(0.000_125, 2.0, 17));
        Self {
            requests: Family::new_with_constructor(histogram),
            refused_connections: Counter::default(),
            evicted_connections: Counter::default(),
            doubts: Doubts::default(),
        }
    }

    /// These figures and the service's, in Prometheus's text format.
    pub fn render(&self, status: &Status) -> Result<String, std::fmt::Error> {
        let mut registry = Registry::with_prefix("newsvane");
        registry.register("http_request_seconds", "The time to answer requests", self.requests.clone());
        registry.register(
            "refused_connections",
            "Connections past the limit",
            self.refused_connections.clone(),
        );
        registry.register(
            "evicted_connections",
            "Idle connections closed to make room",
            self.evicted_connections.clone(),
        );
        registry.register(
            "unattributed_requests",
            "Public requests whose address may be a proxy's",
            self.doubts.counts.clone(),
        );
        if let Some(bytes) = resident_bytes() {
            registry.register("resident_bytes", "The memory that the process holds", ConstGauge::new(bytes));
        }
        for (name, help, measurement) in status.measurements() {
            match measurement {
                Measurement::Level(value) => registry.register(name, help, ConstGauge::new(value as i64)),
                Measurement::Time(time) => registry.register(name, help, ConstGauge::new(time.as_secs_f64())),
                Measurement::Total(value) => registry.register(name, help, ConstCounter::new(value)),
            }
        }
        let mut text = String::new();
        prometheus_text::encode(&mut text, &registry)?;
        Ok(text)
    }
}

/// Known only on Linux.
fn resident_bytes() -> Option<i64> {
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    let kibibytes =
        status.lines().find_map(|line| line.strip_prefix("VmRSS:"))?.trim().strip_suffix(" kB")?;
    Some(kibibytes.parse::<i64>().ok()? * 1024)
}

/// Counts and logs a request.
pub async fn observe(app: App, request: Request, next: Next) -> Response {
    let (began, method) = (Instant::now(), name_of(request.method()));
    let route = request.extensions().get::<MatchedPath>().map_or("other", MatchedPath::as_str).to_owned();
    let response = next.run(request).await;
    let (status, seconds) = (response.status().as_u16(), began.elapsed().as_secs_f64());
    tracing::debug!(method, route, status, seconds, "answered");
    app.metrics.requests.get_or_create(&Labels { method, route, status }).observe(seconds);
    response
}

/// A client can make methods up, and each would be a new series.
fn name_of(method: &Method) -> &'static str {
    let known = ["GET", "POST", "PUT", "PATCH", "DELETE", "HEAD", "OPTIONS"];
    known.into_iter().find(|name| method == name).unwrap_or("other")
}
