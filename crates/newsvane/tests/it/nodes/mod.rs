//! Several real nodes on one PostgreSQL database.
#![allow(clippy::unwrap_used, reason = "clippy does not see that the listed functions are tests")]

mod connecting;
mod embeddings;
mod erasure;
mod failures;
mod feeds;
mod models;
mod moving;
mod serving;

use std::ops::Deref;
use std::process::Command;
use std::thread;

use newsvane_testbed::Server as Postgres;
use serde_json::{Value, json};

use crate::site::{KEY, Server, Site};

const SETTINGS: &str = "[feeds]\nallow_private_addresses = true\n";

/// A server that shares nothing with the others but the database.
struct Node {
    server: Server,
    site: Site,
}

impl Node {
    fn start(url: &str) -> Self {
        Self::with_settings(url, SETTINGS)
    }

    fn with_settings(url: &str, settings: &str) -> Self {
        let site = Site::with_settings(settings);
        Self { server: site.start(command(&site, url, "serve").env("NEWSVANE_API_KEY", KEY)), site }
    }

    fn start_together<const N: usize>(url: &str) -> [Self; N] {
        together(|| Self::start(url))
    }

    fn log(&self) -> String {
        self.site.read("log")
    }
}

impl Deref for Node {
    type Target = Server;

    fn deref(&self) -> &Server {
        &self.server
    }
}

fn together<T: Send, const N: usize>(work: impl Fn() -> T + Sync) -> [T; N] {
    thread::scope(|scope| [(); N].map(|()| scope.spawn(&work)).map(|thread| thread.join().unwrap()))
}

fn command(site: &Site, url: &str, words: &str) -> Command {
    let mut command = site.command(words);
    command.env("NEWSVANE_DATA", url);
    command
}

fn new_database() -> String {
    Postgres::shared().new_database()
}

/// Made-up articles `a0`, `a1` and so on, about three subjects.
fn articles(count: usize) -> Value {
    let subjects = ["moon rocket orbit launch", "football cup goal league", "noodle broth recipe kitchen"];
    let article =
        |k: usize| json!({"id": format!("a{k}"), "title": format!("{} part{k} day{k}", subjects[k % 3])});
    (0..count).map(article).collect()
}
