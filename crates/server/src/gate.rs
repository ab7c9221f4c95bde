//! What every request but the open ones must pass: a key, a rate and a size.

use std::net::IpAddr;
use std::time::{Duration, Instant};

use axum::body::{Body, Bytes, HttpBody};
use axum::extract::Request;
use axum::http::header::{AUTHORIZATION, CACHE_CONTROL};
use axum::http::{HeaderMap, HeaderValue};
use axum::middleware::Next;
use axum::response::Response;
use http_body_util::{BodyExt, LengthLimitError, Limited};
use newsvane_service::{Caller, Error, Role, Service};
use tokio::sync::{Semaphore, SemaphorePermit};
use tokio::time::timeout;

use crate::Settings;
use crate::app::App;
use crate::listen::Peer;
use crate::problem::{Code, Problem, Reply};
use crate::throttle::{Throttle, client_address};

const BODY_TIME: Duration = Duration::from_secs(60);
const DISCARD_TIME: Duration = Duration::from_secs(5);

/// How many bodies of the largest size may be in memory at once.
const ADMIN_BODIES: usize = 4;
const PUBLIC_BODIES: usize = 64;
/// The limit on connections is bound enough for bodies this small.
const SMALL_BODY_BYTES: u32 = 16 << 10;

pub struct Gate {
    throttle: Throttle,
    proxies: Vec<IpAddr>,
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

pub async fn pass(app: App, request: Request, next: Next) -> Reply<Response> {
    let (mut head, mut body) = request.into_parts();
    let peer = head.extensions.get::<Peer>().copied();
    let admitted = async {
        let caller = app.gate.caller(&app.service, &head.headers, peer)?;
        let room = if caller.is_admin() { &app.gate.admin } else { &app.gate.public };
        Reply::Ok((caller, room.read(&mut body).await?))
    };
    let (caller, (payload, _reserved)) = admitted.await.inspect_err(|_| discard(body))?;
    if let (Role::Site | Role::Reader { .. }, Some(Peer(peer))) = (caller.role(), peer) {
        head.extensions.insert(ClientAddress(client_address(peer, &head.headers, &app.gate.proxies)));
    }
    head.extensions.insert(caller);
    head.extensions.insert(payload);
    let mut response = next.run(Request::from_parts(head, Body::empty())).await;
    response.headers_mut().insert(CACHE_CONTROL, HeaderValue::from_static("no-store"));
    Ok(response)
}

/// The pages know their callers by a cookie, so here they are held only to the public's rate and size.
pub async fn pass_to_page(app: App, request: Request, next: Next) -> Reply<Response> {
    let (head, mut body) = request.into_parts();
    let admitted = async {
        app.gate.limit_rate(&head.headers, head.extensions.get().copied())?;
        app.gate.public.read(&mut body).await
    };
    let (Payload(bytes), _reserved) = admitted.await.inspect_err(|_| discard(body))?;
    Ok(next.run(Request::from_parts(head, bytes.into())).await)
}

impl Gate {
    pub fn new(settings: &Settings) -> Self {
        Self {
            throttle: Throttle::new(settings.public_rate, settings.public_burst),
            proxies: settings.proxies.clone(),
            admin: Room::new(settings.body_bytes, ADMIN_BODIES),
            public: Room::new(settings.public_body_bytes, PUBLIC_BODIES),
        }
    }

    fn caller(&self, service: &Service, headers: &HeaderMap, peer: Option<Peer>) -> Reply<Caller> {
        let credential = bearer(headers).ok_or(Error::Unauthenticated("send Authorization: Bearer KEY"))?;
        let caller = service.access.authenticate(credential)?;
        // Tokens are free for the asking, so it is the address that is limited.
        if let Role::Site | Role::Reader { .. } = caller.role() {
            self.limit_rate(headers, peer)?;
        }
        service.node.require_ready()?;
        Ok(caller)
    }

    fn limit_rate(&self, headers: &HeaderMap, peer: Option<Peer>) -> Reply<()> {
        if let Some(Peer(peer)) = peer
            && !self.throttle.admits(client_address(peer, headers, &self.proxies), Instant::now())
        {
            return Err(Problem::new(Code::RateLimited, "too many requests from this address"));
        }
        Ok(())
    }
}

fn bearer(headers: &HeaderMap) -> Option<&str> {
    let (scheme, credential) = headers.get(AUTHORIZATION)?.to_str().ok()?.split_once(' ')?;
    scheme.eq_ignore_ascii_case("bearer").then(|| credential.trim())
}

/// The memory set aside for bodies.
struct Room {
    largest: u32,
    free: Semaphore,
}

impl Room {
    fn new(largest: u32, bodies: usize) -> Self {
        Self { largest, free: Semaphore::new((largest as usize).saturating_mul(bodies)) }
    }

    async fn read(&self, body: &mut Body) -> Reply<(Payload, Option<SemaphorePermit<'_>>)> {
        let too_large =
            || Problem::new(Code::TooLarge, format!("the limit is {} bytes a body", self.largest));
        let declared = body.size_hint().exact().unwrap_or(self.largest.into());
        let size = u32::try_from(declared).ok().filter(|&size| size <= self.largest).ok_or_else(too_large)?;
        let reserved = (size > SMALL_BODY_BYTES).then(|| self.free.try_acquire_many(size));
        let reserved = reserved.transpose().map_err(|_| Problem::overloaded())?;
        match timeout(BODY_TIME, Limited::new(body, size as usize).collect()).await {
            Ok(Ok(whole)) => Ok((Payload(whole.to_bytes()), reserved)),
            Ok(Err(error)) if error.is::<LengthLimitError>() => Err(too_large()),
            Ok(Err(_)) => Err(Problem::new(Code::MalformedJson, "the body was cut short")),
            Err(_) => Err(Problem::new(Code::Timeout, "the body came too slowly")),
        }
    }
}

/// Many clients send the whole body before they read the reply, and would see only a broken pipe.
fn discard(mut body: Body) {
    if !body.is_end_stream() {
        tokio::spawn(timeout(DISCARD_TIME, async move { while let Some(Ok(_)) = body.frame().await {} }));
    }
}
