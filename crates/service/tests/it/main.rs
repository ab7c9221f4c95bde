//! The service's rules, on a real store.

mod articles;
mod events;
mod import;
mod privacy;
mod readers;
mod replay;
mod round_trip;
mod upgrading;

use std::path::Path;

use newsvane_ingest::{Options, Source};
use newsvane_records::{Article, Id};
use newsvane_service::{
    Admin, Caller, Clock, Imported, KeyRequest, Keys, Scope, Service, Settings, SignedIn, TokenRequest,
};
use newsvane_store::{Location, Store};
use tempfile::TempDir;

/// A loaded service in a temporary folder.
struct Site {
    service: Service,
    admin: Admin,
    settings: Settings,
    folder: TempDir,
}

impl Site {
    fn new() -> Self {
        Self::with(Settings::default())
    }

    fn with(settings: Settings) -> Self {
        Self::start(settings, TempDir::new().expect("a temporary folder"))
    }

    /// A new service on the same store, which has no snapshot.
    fn restarted(self) -> Self {
        Self::start(self.settings, self.folder)
    }

    fn start(settings: Settings, folder: TempDir) -> Self {
        let store = Store::open(&Location::Folder(folder.path().into())).expect("the store opens");
        let service = Service::new(store, settings.clone(), Clock::Log).expect("the service starts");
        service.load(&|_, _| ()).expect("the store loads");
        let key = service
            .access
            .create_key(&Admin::operator(), KeyRequest { scope: Scope::Admin, name: String::new() });
        let caller = service.access.authenticate(&key.expect("a key is made").secret).expect("the key works");
        let admin = caller.admin().expect("it is an admin key");
        Self { service, admin, settings, folder }
    }

    fn reader(&self, name: &str) -> Caller {
        let token = self
            .access
            .issue_token(self.admin.caller(), TokenRequest { reader: Some(id(name)), seconds: None });
        self.access.authenticate(&token.expect("a token is issued").token).expect("the token works")
    }

    fn signed_in(&self, name: &str) -> SignedIn {
        self.reader(name).signed_in().expect("a named reader has signed in")
    }

    /// Stores articles that are given as JSON.
    fn put(&self, articles: serde_json::Value) -> newsvane_service::Result<()> {
        let articles: Vec<Article> = serde_json::from_value(articles).expect("these are articles");
        self.articles.put(&self.admin, articles).map(drop)
    }

    /// Imports a file of this name, with one line for each record.
    fn import(
        &self,
        name: &str,
        records: impl IntoIterator<Item = serde_json::Value>,
    ) -> newsvane_service::Result<Imported> {
        let file = self.folder.path().join(name);
        let lines = String::from_iter(records.into_iter().map(|record| format!("{record}\n")));
        std::fs::write(&file, lines).expect("the file can be written");
        self.import_from(&file)
    }

    fn import_from(&self, path: &Path) -> newsvane_service::Result<Imported> {
        let source = Source::open([path], &Options::default())?;
        self.transfer.import(&self.admin, &source, Keys::Omitted, || ())
    }
}

impl std::ops::Deref for Site {
    type Target = Service;

    fn deref(&self) -> &Service {
        &self.service
    }
}

fn id(text: &str) -> Id {
    text.parse().expect("this is an id")
}
