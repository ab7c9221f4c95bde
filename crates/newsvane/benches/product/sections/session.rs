//! A browser that has signed in.

use serde_json::Value;

use crate::answer::Answer;
use crate::site::{Client, KEY, encoded};

pub struct Session {
    pub client: Client,
    pub csrf: String,
}

impl Session {
    /// Signs in with the admin key, to act as this reader.
    pub fn of(server: &Client, reader: &str) -> Self {
        let signed_in = server.send(&format!("GET /sign-in?key={KEY}&reader={reader}"), Value::Null);
        let client = server.with_header("cookie", signed_in.headers["set-cookie"].to_str().unwrap());
        let csrf = between(client.time_get("/settings").text(), "name=\"csrf\" value=\"", '"').into();
        Self { client, csrf }
    }

    pub fn get(&self, path: &str) -> Answer {
        self.client.time_get(path)
    }

    pub fn post(&self, path: &str, fields: &str) -> Answer {
        self.client.time_text(&format!("POST {path}"), &format!("csrf={}&{fields}", encoded(&self.csrf)))
    }

    /// The address in a page that follows `start`, up to the end of its attribute.
    pub fn link(&self, path: &str, start: &str) -> String {
        between(self.get(path).text(), start, '"').replace("&#38;", "&")
    }
}

pub fn between<'a>(text: &'a str, start: &str, end: char) -> &'a str {
    let found = text.split_once(start).and_then(|(_, rest)| rest.split_once(end));
    found.unwrap_or_else(|| panic!("there is no {start}")).0
}
