//! Who is asking for a page.

use std::sync::Arc;

use axum::extract::FromRequestParts;
use axum::http::request::Parts;
use newsvane_service::{Admin, Caller, List, ListRequest, Service, Session, SignedIn};

use crate::cookies::Cookie;
use crate::failure::{Failure, Reply};
use crate::language::Language;
use crate::words::Words;
use crate::{App, SharedAddress};

/// A request from somebody who is signed in. Anybody else is sent to sign in.
#[derive(Clone)]
pub struct Visit {
    pub service: Arc<Service>,
    pub reader: SignedIn,
    /// Acts for that reader and no more.
    pub caller: Caller,
    pub t: Words,
    /// What each form sends back in a field named `csrf`.
    pub csrf: String,
    /// The path and query that were asked for.
    pub here: String,
    pub shared_address: Option<SharedAddress>,
    admin: Option<Admin>,
    app: App,
}

impl Visit {
    pub fn of(request: &Parts, app: &App) -> Option<Self> {
        let cookie = Cookie::SESSION.get(&request.headers)?;
        let Session { reader, caller, admin } = app.service.access.resume_session(cookie).ok()?;
        // Only those who hold the cookie can work this out, and it does not give the cookie away.
        let csrf = blake3::Hash::from(blake3::derive_key("newsvane forms", cookie.as_bytes())).to_string();
        let (t, here) = (Words(Language::of(&request.headers)), here(request).into());
        let shared_address = request.extensions.get().copied();
        Some(Self {
            service: app.service.clone(),
            reader,
            caller,
            t,
            csrf,
            here,
            shared_address,
            admin,
            app: app.clone(),
        })
    }

    /// The right to do everything, if an admin key signed in.
    pub fn admin(&self) -> Reply<&Admin> {
        self.admin.as_ref().ok_or(Failure::Forbidden)
    }

    /// A list for this reader.
    pub fn recommend(&self, request: ListRequest) -> Reply<List> {
        Ok(self.service.lists.list(&self.caller, request)?)
    }

    /// Does a page's work, which may wait for the store.
    pub async fn run<T: Send + 'static>(
        self,
        work: impl FnOnce(&Self) -> Reply<T> + Send + 'static,
    ) -> Reply<T> {
        self.app.clone().run(move || work(&self)).await
    }
}

pub fn here(request: &Parts) -> &str {
    request.uri.path_and_query().map_or("/", |path| path.as_str())
}

impl FromRequestParts<App> for Visit {
    type Rejection = Failure;

    async fn from_request_parts(request: &mut Parts, _: &App) -> Reply<Self> {
        request.extensions.get().cloned().ok_or(Failure::SignedOut)
    }
}

impl App {
    /// Runs work on a thread of its own, or sheds it if too much is waiting.
    pub async fn run<T: Send + 'static>(&self, work: impl FnOnce() -> Reply<T> + Send + 'static) -> Reply<T> {
        self.service.node.require_ready()?;
        let permit = self.workers.clone().try_acquire_owned().map_err(|_| Failure::Busy)?;
        let task = tokio::task::spawn_blocking(move || {
            let _permit = permit;
            work()
        });
        task.await.map_err(Failure::internal)?
    }
}
