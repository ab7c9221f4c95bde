//! The reader's pages, in a browser and over plain HTTP.

mod access;
mod browsing;
mod empty_box;
mod erasure;
mod feeds;
mod front;
mod invited;
mod retries;
mod search_index;
mod shelves;

use std::fmt::Write;

use newsvane_feeds::test_site::Site as Web;
use serde_json::{Value, json};

use crate::site::{Client, Reply, Server, Site, encoded, text};

const HOSTILE: &str = "<img src=x onerror=\"window.hacked=1\"> & <b>央行</b>";
const PAGES: [&str; 10] =
    ["", "trending", "latest", "topics", "interests", "saved", "history", "feeds", "settings", "welcome"];

fn site() -> Site {
    Site::with_settings("[feeds]\nallow_private_addresses = true\n")
}

/// Serves a made-up feed with eight stories on each of three subjects, and one with a hostile title.
fn feed(web: &Web) -> String {
    let subjects =
        ["Rocket launch reaches orbit", "Bank raises interest rates", "Striker scores football goal"];
    let mut items = String::new();
    for k in 0..24 {
        let title = format!("{}: place{k} person{k} thing{k}", subjects[k % 3]);
        write!(items, "<item><link>https://post.example/{k}</link><title>{title}</title></item>")
            .expect("a string");
    }
    let hostile = HOSTILE.replace('&', "&amp;").replace('<', "&lt;");
    let atom = format!(
        "<feed xmlns='http://www.w3.org/2005/Atom'><title>Made-up Notes</title><entry><id>h</id>\
         <title type='text'>{hostile}</title><content type='html'>{hostile}</content></entry></feed>"
    );
    web.serve("/notes", atom);
    web.serve("/feed", format!("<rss><channel><title>Made-up Post</title>{items}</channel></rss>")).into()
}

/// Has a reader follow a new feed of four articles, read two and save one. Gives its address, encoded.
fn follow(reader: &Reader, web: &Web, path: &str, title: &str, link: &str) -> String {
    let item =
        |k| format!("<item><link>https://post.example/{link}/{k}</link><title>{title} {k}</title></item>");
    let address =
        web.serve(path, format!("<rss><channel>{}</channel></rss>", String::from_iter((0..4).map(item))));
    assert_eq!(reader.post("/feeds", &format!("action=add&address={}", encoded(address.as_str()))), 303);
    for (k, action) in [(0, "read"), (1, "read"), (2, "save")] {
        reader.react(&encoded(&format!("https://post.example/{link}/{k}")), action);
    }
    encoded(address.as_str())
}

fn token(server: &Server, reader: &str) -> String {
    text(&server.ok("POST /v1/tokens", json!({"reader": reader}))["token"]).into()
}

/// A client with a reader's cookie.
struct Reader {
    client: Client,
    csrf: String,
}

impl Reader {
    fn named(server: &Server, name: &str) -> Self {
        Self::with_key(server, &token(server, name))
    }

    fn with_key(server: &Server, key: &str) -> Self {
        let reply = server.send(&format!("GET /sign-in?key={key}"), Value::Null);
        let client = server.with_header("cookie", between(header(&reply, "set-cookie"), "", ";"));
        let csrf = between(text(&client.get("/settings")), "name=\"csrf\" value=\"", "\"").into();
        Self { client, csrf }
    }

    #[track_caller]
    fn page(&self, path: &str) -> String {
        text(&self.client.get(path)).into()
    }

    /// Sends a form, and gives the status.
    fn post(&self, path: &str, fields: &str) -> u16 {
        let body = format!("csrf={}&{fields}", self.csrf);
        self.client.try_send(&format!("POST {path}"), &body).expect("the server answers").status
    }

    #[track_caller]
    fn react(&self, article: &str, action: &str) {
        assert_eq!(self.post("/react", &format!("article={article}&action={action}")), 204);
    }

    /// The ids of a page's stories, in order.
    #[track_caller]
    fn stories(&self, path: &str) -> Vec<String> {
        let page = self.page(path);
        page.split("name=\"article\" value=\"").skip(1).map(|rest| between(rest, "", "\"").into()).collect()
    }
}

#[track_caller]
fn between<'a>(text: &'a str, before: &str, after: &str) -> &'a str {
    let found = text.split_once(before).and_then(|(_, rest)| rest.split_once(after));
    found.unwrap_or_else(|| panic!("no {before} in {text}")).0
}

#[track_caller]
fn header<'a>(reply: &'a Reply, name: &str) -> &'a str {
    reply.headers[name].to_str().expect("the header is text")
}
