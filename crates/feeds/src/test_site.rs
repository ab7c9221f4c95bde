//! A web site on loopback, for tests.

use std::collections::HashMap;
use std::io::{self, BufRead, BufReader, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread;

use url::Url;

/// Serves the pages that it is given, answers 404 for any other, and remembers each request.
pub struct Site {
    root: Url,
    state: Arc<Mutex<State>>,
}

#[derive(Default)]
struct State {
    pages: HashMap<String, (u16, String, Vec<u8>)>,
    /// The path and the whole head of each request.
    requests: Vec<(String, String)>,
}

impl Site {
    /// Listens on a free port until the process ends.
    pub fn start() -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").expect("loopback has a free port");
        let root = format!("http://{}", listener.local_addr().expect("the listener is bound"));
        let state = Arc::default();
        let served = Arc::clone(&state);
        thread::spawn(move || listener.incoming().flatten().for_each(|stream| drop(answer(stream, &served))));
        Self { root: root.parse().expect("the root is an address"), state }
    }

    /// The address of a path.
    pub fn address(&self, path: &str) -> Url {
        self.root.join(path).expect("the path is valid")
    }

    /// Serves `body` at `path` from now on.
    pub fn serve(&self, path: &str, body: impl Into<Vec<u8>>) -> Url {
        self.reply(path, 200, &[], body)
    }

    /// Gives this reply at `path` from now on, or 304 to a request that names its `ETag`.
    pub fn reply(&self, path: &str, status: u16, headers: &[&str], body: impl Into<Vec<u8>>) -> Url {
        let headers = headers.iter().flat_map(|header| [header, "\r\n"]).collect();
        lock(&self.state).pages.insert(path.into(), (status, headers, body.into()));
        self.address(path)
    }

    /// The heads of the requests for a path so far.
    pub fn requests(&self, path: &str) -> Vec<String> {
        let state = lock(&self.state);
        state.requests.iter().filter(|(asked, _)| asked == path).map(|(_, head)| head.clone()).collect()
    }
}

fn lock(state: &Mutex<State>) -> MutexGuard<'_, State> {
    state.lock().unwrap_or_else(PoisonError::into_inner)
}

fn answer(mut stream: TcpStream, state: &Mutex<State>) -> io::Result<()> {
    let lines = BufReader::new(&stream).lines().map_while(Result::ok).take_while(|line| !line.is_empty());
    let head = Vec::from_iter(lines).join("\n");
    let path = head.split(' ').nth(1).unwrap_or_default();
    let mut state = lock(state);
    state.requests.push((path.into(), head.clone()));
    let (status, headers, body) = state.pages.get(path).cloned().unwrap_or((404, String::new(), Vec::new()));
    let etag = headers.lines().find_map(|header| header.strip_prefix("ETag: "));
    let is_known = etag.is_some_and(|etag| head.contains(&format!("if-none-match: {etag}")));
    let (status, body) = if is_known { (304, Vec::new()) } else { (status, body) };
    write!(stream, "HTTP/1.1 {status} -\r\nConnection: close\r\n{headers}\r\n")?;
    stream.write_all(&body)
}
