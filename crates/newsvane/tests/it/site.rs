//! An installation in a temporary folder, and a real server on it.

use std::fs::{self, File};
use std::io::{BufRead, BufReader};
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use serde_json::{Value, json};
use tempfile::TempDir;
use ureq::http::{HeaderMap, Request, Response};

use crate::newsvane;

pub const KEY: &str = "the-admin-key-of-the-tests";
/// Enough for each thread that shares a client to keep its own.
const KEPT_CONNECTIONS: usize = 64;

/// A data folder and a settings file.
pub struct Site {
    folder: TempDir,
}

impl Site {
    pub fn new() -> Self {
        Self::with_settings("")
    }

    pub fn with_settings(settings: &str) -> Self {
        let site = Self { folder: TempDir::new().expect("a temporary folder") };
        site.write("settings.toml", settings);
        site
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    pub fn write(&self, name: &str, text: &str) {
        let path = self.path(name);
        let folder = path.parent().expect("the path is in the site's folder");
        fs::create_dir_all(folder).and_then(|()| fs::write(&path, text)).expect("the file can be written");
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).expect("the file can be read")
    }

    /// The binary with these words as arguments, run in the site's folder.
    pub fn command(&self, words: &str) -> Command {
        let mut command = newsvane();
        command.current_dir(self.folder.path()).args(words.split(' '));
        command.env("NEWSVANE_DATA", "data").env("NEWSVANE_SETTINGS", "settings.toml");
        command.env("XDG_CACHE_HOME", self.path("cache"));
        command
    }

    pub fn serve(&self) -> Server {
        self.start(self.command("serve").env("NEWSVANE_API_KEY", KEY))
    }

    /// A server that fits its models in step with the data, and whose now is the latest event.
    pub fn serve_by_log(&self) -> Server {
        self.start(self.command("serve --clock log").env("NEWSVANE_API_KEY", KEY))
    }

    /// Starts a command that serves, and waits until it is ready. Its log goes to the file `log`.
    pub fn start(&self, command: &mut Command) -> Server {
        let log = File::create(self.path("log")).expect("the log can be made");
        command.args(["--listen", "127.0.0.1:0"]).stdout(Stdio::piped()).stderr(log);
        let mut server = Server {
            process: command.spawn().expect("the binary runs"),
            printed: String::new(),
            client: Client::new(),
        };
        let output = BufReader::new(server.process.stdout.as_mut().expect("the output is piped"));
        for line in output.lines().map_while(Result::ok) {
            if let Some(rest) = line.strip_prefix("Serving on ") {
                server.client.base = rest.split([',', ' ']).take(1).collect();
                break;
            }
            server.printed.extend([&line, "\n"]);
        }
        assert!(!server.client.base.is_empty(), "the server did not start: {}", self.read("log"));
        server
    }

    /// Whether any file in the data folder holds this text.
    pub fn data_holds(&self, text: &str) -> bool {
        self.data_holds_bytes(text.as_bytes())
    }

    pub fn data_holds_bytes(&self, bytes: &[u8]) -> bool {
        let mut files = fs::read_dir(self.path("data")).expect("the data folder exists").flatten();
        files.any(|file| {
            fs::read(file.path()).unwrap_or_default().windows(bytes.len()).any(|some| some == bytes)
        })
    }
}

/// A running server, which is killed when dropped. It acts as a client with the admin key.
pub struct Server {
    process: Child,
    /// What it printed before it was ready.
    pub printed: String,
    client: Client,
}

impl Server {
    pub fn process_id(&self) -> u32 {
        self.process.id()
    }

    /// Asks it to stop, which it must do cleanly.
    pub fn stop(mut self) {
        crate::succeeds(Command::new("kill").args(["-TERM", &self.process_id().to_string()]));
        assert!(self.process.wait().expect("the server was running").success());
    }
}

impl std::ops::Deref for Server {
    type Target = Client;

    fn deref(&self) -> &Client {
        &self.client
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        // It may have stopped already.
        let _ = self.process.kill().and_then(|()| self.process.wait());
    }
}

#[derive(Clone)]
pub struct Client {
    pub base: String,
    headers: Vec<(&'static str, String)>,
    agent: ureq::Agent,
}

#[derive(Debug)]
pub struct Reply {
    pub status: u16,
    pub headers: HeaderMap,
    /// The body, as a JSON string if it is not JSON.
    pub body: Value,
}

impl Client {
    fn new() -> Self {
        let agent = ureq::Agent::config_builder()
            .http_status_as_error(false)
            .max_redirects(0)
            .proxy(None)
            .max_idle_connections(KEPT_CONNECTIONS)
            .max_idle_connections_per_host(KEPT_CONNECTIONS)
            .timeout_recv_response(Some(Duration::from_secs(120)))
            .build()
            .new_agent();
        Self { base: String::new(), headers: vec![("authorization", format!("Bearer {KEY}"))], agent }
    }

    pub fn with_header(&self, name: &'static str, value: &str) -> Self {
        let mut client = self.clone();
        client.headers.retain(|(other, _)| *other != name);
        client.headers.push((name, value.into()));
        client
    }

    pub fn with_key(&self, key: &str) -> Self {
        self.with_header("authorization", &format!("Bearer {key}"))
    }

    /// `line` is a method and a path, such as `GET /v1/topics`.
    pub fn exchange(&self, line: &str, body: &str) -> Result<Response<String>, ureq::Error> {
        let (method, path) = line.split_once(' ').expect("a method and a path");
        let request = Request::builder().method(method).uri(format!("{}{path}", self.base));
        let request =
            self.headers.iter().fold(request, |request, (name, value)| request.header(*name, value));
        let (head, mut body) = match body {
            "" => self.agent.run(request.body(())?)?.into_parts(),
            _ => self.agent.run(request.body(body)?)?.into_parts(),
        };
        Ok(Response::from_parts(head, body.with_config().read_to_string()?))
    }

    pub fn try_send(&self, line: &str, body: &str) -> Result<Reply, ureq::Error> {
        let (head, text) = self.exchange(line, body)?.into_parts();
        let body = serde_json::from_str(&text).unwrap_or(Value::String(text));
        Ok(Reply { status: head.status.as_u16(), headers: head.headers, body })
    }

    /// A null body is none.
    pub fn send(&self, line: &str, body: Value) -> Reply {
        let body = if body.is_null() { String::new() } else { body.to_string() };
        self.try_send(line, &body).unwrap_or_else(|error| panic!("{line}: {error}"))
    }

    /// The body of a reply that must be a success.
    #[track_caller]
    pub fn ok(&self, line: &str, body: Value) -> Value {
        let reply = self.send(line, body);
        assert!((200..300).contains(&reply.status), "{line}: {} {}", reply.status, reply.body);
        reply.body
    }

    #[track_caller]
    pub fn get(&self, path: &str) -> Value {
        self.ok(&format!("GET {path}"), Value::Null)
    }

    #[track_caller]
    pub fn delete(&self, path: &str) {
        self.ok(&format!("DELETE {path}"), Value::Null);
    }

    pub fn status(&self, line: &str, body: Value) -> u16 {
        self.send(line, body).status
    }

    #[track_caller]
    pub fn put_articles(&self, articles: Value) -> Value {
        self.ok("POST /v1/articles", articles)
    }

    #[track_caller]
    pub fn add_events(&self, events: Value) -> Value {
        self.ok("POST /v1/events", events)
    }

    #[track_caller]
    pub fn read(&self, reader: &str, article: &str) {
        self.add_events(json!([{"reader": reader, "article": article}]));
    }

    #[track_caller]
    pub fn recommend(&self, request: Value) -> Vec<String> {
        ids(&self.ok("POST /v1/recommend", request))
    }

    /// The value of a metric that has no labels.
    pub fn metric(&self, name: &str) -> u64 {
        let text = self.get("/metrics");
        let mut lines = text.as_str().unwrap_or_default().lines();
        let value = lines.find_map(|line| line.strip_prefix(&format!("newsvane_{name} "))?.parse().ok());
        value.unwrap_or_else(|| panic!("no {name} in {text}"))
    }
}

pub fn array(value: &Value) -> &[Value] {
    value.as_array().unwrap_or_else(|| panic!("{value} is not an array"))
}

pub fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_else(|| panic!("{value} is not text"))
}

pub fn ids(list: &Value) -> Vec<String> {
    array(&list["items"]).iter().map(|item| text(&item["id"]).into()).collect()
}

/// An id as it goes in a path or a query.
pub fn encoded(id: &str) -> String {
    id.bytes().map(|byte| format!("%{byte:02X}")).collect()
}

/// Waits for background work. The limit only keeps a failure from hanging the tests.
#[track_caller]
pub fn eventually(mut holds: impl FnMut() -> bool) {
    let began = Instant::now();
    while !holds() {
        assert!(began.elapsed() < Duration::from_secs(60), "it never happened");
        std::thread::sleep(Duration::from_millis(50));
    }
}
