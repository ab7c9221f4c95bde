//! A timed request. Its time can be had only through a check of what came back.

use serde_json::Value;
use ureq::http::Response;

use crate::site::{Client, array};
use crate::timing::{Sample, timed};

#[must_use]
pub struct Answer {
    reply: Response<String>,
    sample: Sample,
}

impl Client {
    /// Times a request, from its first byte to the reply's last. `line` is a method and a path.
    pub fn time_text(&self, line: &str, body: &str) -> Answer {
        let (reply, sample) = timed(|| self.exchange(line, body));
        Answer { reply: reply.unwrap_or_else(|error| panic!("{line}: {error}")), sample }
    }

    pub fn time(&self, line: &str, body: Value) -> Answer {
        self.time_text(line, &body.to_string())
    }

    pub fn time_get(&self, path: &str) -> Answer {
        self.time_text(&format!("GET {path}"), "")
    }

    pub fn time_delete(&self, path: &str) -> Sample {
        self.time_text(&format!("DELETE {path}"), "").has_status(204)
    }
}

impl Answer {
    pub fn text(&self) -> &str {
        self.expect(200);
        self.reply.body()
    }

    pub fn json(&self) -> Value {
        serde_json::from_str(self.text()).unwrap()
    }

    pub fn has_status(self, status: u16) -> Sample {
        self.expect(status);
        self.sample
    }

    /// A request that is not signed in is redirected too, so the place matters.
    pub fn leads_to(self, place: &str) -> Sample {
        self.expect(303);
        assert_eq!(self.reply.headers()["location"], place);
        self.sample
    }

    /// A full list that was made in the normal way.
    pub fn lists(self, items: usize) -> Sample {
        let list = self.json();
        assert!(list["degraded"].is_null(), "the list is degraded");
        let shown = array(&list["items"]).iter().filter(|item| item["title"].is_string());
        assert_eq!(shown.count(), items, "items in the list");
        self.sample
    }

    pub fn says(self, field: &str, value: impl Into<Value>) -> Sample {
        assert_eq!(self.json()[field], value.into(), "{field}");
        self.sample
    }

    pub fn holds(self, text: &str, at_least: usize) -> Sample {
        let found = self.text().matches(text).count();
        assert!(found >= at_least, "{text:?} is there {found} times, not {at_least}");
        self.sample
    }

    fn expect(&self, status: u16) {
        assert!(self.reply.status() == status, "{} {:.300}", self.reply.status(), self.reply.body());
    }
}
