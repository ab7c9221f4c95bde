//! What every request but the open ones must pass: a key, a rate and a size.

mod doubts;
mod proxies;
mod room;

use std::net::IpAddr;
use std::time::{Duration, Instant};

use axum::Extension;
use axum::body::{Body, Bytes, HttpBody};
use axum::extract::Request;
use axum::http::header::{AUTHORIZATION, CACHE_CONTROL, CONTENT_ENCODING};
use axum::http::{HeaderMap, HeaderValue};
use axum::middleware::Next;
use axum::response::Response;
use http_body_util::BodyExt;
use newsvane_service::{Error, Role, Throttle};
use newsvane_web::SharedAddress;
use tokio::time::timeout;

pub use self::doubts::Doubts;
pub use self::proxies::Proxies;
use self::proxies::{Doubt, Sender, has_forwarded_for};
use self::room::Room;
use crate::Settings;
use crate::app::App;
use crate::listen::Peer;
use crate::problem::{Code, Problem, Reply};
use crate::subscriber::subscriber;

const DISCARD_TIME: Duration = Duration::from_secs(5);

/// How many bodies of the largest size may be in memory at once.
const ADMIN_BODIES: usize = 4;
const PUBLIC_BODIES: usize = 64;

/// Other values of `Content-Encoding` pass, as some clients put the character set there.
const COMPRESSIONS: [&str; 6] = ["gzip", "x-gzip", "deflate", "br", "zstd", "compress"];

pub struct Gate {
    throttle: Throttle<IpAddr>,
    proxies: Proxies,
    // Apart, so that the public cannot use up the room for the publisher's own batches.
    admin: Room,
    public: Room,
}

/// A request's body, read whole.
#[derive(Clone)]
pub struct Payload(pub Bytes);

/// The address of a caller who has only a site key or a reader's token.
#[derive(Clone, Copy)]
pub struct ClientAddress(pub IpAddr);

pub async fn pass(
    app: App,
    Extension(Peer(peer)): Extension<Peer>,
    request: Request,
    next: Next,
) -> Reply<Response> {
    let (mut head, mut body) = request.into_parts();
    let sender = app.gate.proxies.sender(peer, &head.headers);
    let admitted = async {
        let credential =
            bearer(&head.headers).ok_or(Error::Unauthenticated("send Authorization: Bearer KEY"))?;
        let caller = app.service.access.authenticate(credential)?;
        // Tokens are free for the asking, so it is the address that is limited.
        if let Role::Site | Role::Reader { .. } = caller.role() {
            // These are for a site's visitors, who seldom call from the server's own network.
            let is_nameless = app.gate.proxies.contains(peer) && !has_forwarded_for(&head.headers);
            let doubt = sender.doubt.or(is_nameless.then_some(Doubt::Missing));
            admit_public(&app, Sender { doubt, ..sender })?;
            head.extensions.insert(ClientAddress(sender.address));
        }
        app.service.node.require_ready()?;
        refuse_compressed(&head.headers, &body)?;
        let room = if caller.is_admin() { &app.gate.admin } else { &app.gate.public };
        Reply::Ok((caller, room.read(sender.address, &mut body).await?))
    };
    let (caller, (bytes, _seat)) = admitted.await.inspect_err(|_| discard(body))?;
    head.extensions.insert(caller);
    head.extensions.insert(Payload(bytes));
    let mut response = next.run(Request::from_parts(head, Body::empty())).await;
    response.headers_mut().insert(CACHE_CONTROL, HeaderValue::from_static("no-store"));
    Ok(response)
}

/// The pages know their callers by a cookie, so here they are held only to the public's rate and size.
pub async fn pass_to_page(
    app: App,
    Extension(Peer(peer)): Extension<Peer>,
    request: Request,
    next: Next,
) -> Reply<Response> {
    let (mut head, mut body) = request.into_parts();
    let sender = app.gate.proxies.sender(peer, &head.headers);
    if sender.doubt.is_some() {
        head.extensions.insert(SharedAddress(sender.address));
    }
    let admitted = async {
        admit_public(&app, sender)?;
        refuse_compressed(&head.headers, &body)?;
        app.gate.public.read(sender.address, &mut body).await
    };
    let (bytes, _seat) = admitted.await.inspect_err(|_| discard(body))?;
    Ok(next.run(Request::from_parts(head, bytes.into())).await)
}

impl Gate {
    pub fn new(settings: &Settings) -> Self {
        Self {
            throttle: Throttle::new(
                Duration::from_secs(1) / settings.public_rate.get(),
                settings.public_burst,
            ),
            proxies: settings.proxies.clone(),
            admin: Room::new(settings.body_bytes, ADMIN_BODIES, usize::MAX),
            public: Room::new(settings.public_body_bytes, PUBLIC_BODIES, settings.requests_per_address()),
        }
    }
}

fn admit_public(app: &App, Sender { address, doubt }: Sender) -> Reply<()> {
    if let Some(doubt) = doubt {
        app.metrics.doubts.report(address, doubt);
    }
    if !app.gate.throttle.take(&subscriber(address), 1, Instant::now()) {
        return Err(Problem::new(Code::RateLimited, "too many requests from this address"));
    }
    Ok(())
}

fn bearer(headers: &HeaderMap) -> Option<&str> {
    let (scheme, credential) = headers.get(AUTHORIZATION)?.to_str().ok()?.split_once(' ')?;
    scheme.eq_ignore_ascii_case("bearer").then(|| credential.trim())
}

fn refuse_compressed(headers: &HeaderMap, body: &Body) -> Reply<()> {
    let lines = headers.get_all(CONTENT_ENCODING).into_iter().flat_map(HeaderValue::to_str);
    let mut codings = lines.flat_map(|line| line.split(',')).map(|coding| coding.trim().to_ascii_lowercase());
    if !body.is_end_stream() && codings.any(|coding| COMPRESSIONS.contains(&&*coding)) {
        return Err(Problem::new(
            Code::UnsupportedEncoding,
            "send the body uncompressed, with no Content-Encoding",
        ));
    }
    Ok(())
}

/// Many clients send the whole body before they read the reply, and would see only a broken pipe.
fn discard(mut body: Body) {
    if !body.is_end_stream() {
        tokio::spawn(timeout(DISCARD_TIME, async move { while let Some(Ok(_)) = body.frame().await {} }));
    }
}
