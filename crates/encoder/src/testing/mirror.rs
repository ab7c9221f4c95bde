use std::io::{self, BufRead, BufReader, Write};
use std::net::{TcpListener, TcpStream};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::{fs, thread};

use parking_lot::Mutex;
use ring::digest::{SHA1_FOR_LEGACY_USE_ONLY, SHA256, digest};

use crate::folder::WEIGHTS;

/// A hub on loopback that serves one folder under every name. It answers for any host, as a proxy would.
///
/// Like the real one, it redirects each request, and states the weights' checksum only in the redirect.
pub struct Mirror {
    /// What `HF_ENDPOINT` should be.
    pub address: String,
    state: Arc<Mutex<State>>,
}

/// What goes wrong with the weights.
#[derive(Clone, Copy, Default)]
pub struct Faults {
    /// Each reply breaks off after this many bytes.
    pub cut_after: Option<usize>,
    /// No byte is sent from this offset on.
    pub stuck_at: Option<usize>,
    /// Every reply starts at the file's start.
    pub ignores_ranges: bool,
    /// The last byte is wrong.
    pub corrupts: bool,
}

#[derive(Default)]
struct State {
    folder: PathBuf,
    faults: Faults,
    requests: Vec<String>,
    sent: usize,
}

impl Mirror {
    /// Listens on a free port until the process ends.
    pub fn start(folder: &Path) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").expect("loopback has a free port");
        let address = format!("http://{}", listener.local_addr().expect("the listener is bound"));
        let state = Arc::new(Mutex::new(State { folder: folder.into(), ..State::default() }));
        let served = Arc::clone(&state);
        thread::spawn(move || {
            listener.incoming().flatten().for_each(|stream| drop(answer(&stream, &served)))
        });
        Self { address, state }
    }

    /// Has these faults from now on.
    pub fn set(&self, faults: Faults) {
        self.state.lock().faults = faults;
    }

    /// The first line of each request so far.
    pub fn requests(&self) -> Vec<String> {
        self.state.lock().requests.clone()
    }

    /// How many bytes of the weights it has sent.
    pub fn sent(&self) -> usize {
        self.state.lock().sent
    }
}

fn answer(mut stream: &TcpStream, state: &Mutex<State>) -> io::Result<()> {
    let lines = BufReader::new(stream).lines().map_while(Result::ok);
    let head = Vec::from_iter(lines.take_while(|line| !line.is_empty()));
    let Some(request) = head.first() else { return Ok(()) };
    state.lock().requests.push(request.clone());
    let start =
        head.iter().find_map(|line| line.strip_prefix("range: bytes=")?.strip_suffix('-')?.parse().ok());
    let (status, headers, body) = state.lock().reply(request, start);
    write!(stream, "HTTP/1.1 {status} -\r\nConnection: close\r\n{headers}\r\n\r\n")?;
    stream.write_all(&body)
}

impl State {
    fn reply(&mut self, request: &str, start: Option<usize>) -> (u16, String, Vec<u8>) {
        let path = request.split(' ').nth(1).unwrap_or_default();
        let stored = path.split("/stored/").nth(1);
        let file = stored.or(path.split("/resolve/main/").nth(1)).unwrap_or_default();
        let Ok(mut bytes) = fs::read(self.folder.join(file)) else {
            return (404, "Content-Length: 0".into(), Vec::new());
        };
        let size = bytes.len();
        let redirect = format!("Content-Length: 0\r\nLocation: /stored/{file}");
        match (file, stored) {
            (WEIGHTS, None) => {
                let checksum = hex(digest(&SHA256, &bytes));
                (
                    302,
                    format!("{redirect}\r\nX-Linked-ETag: \"{checksum}\"\r\nX-Linked-Size: {size}"),
                    Vec::new(),
                )
            }
            (_, None) => (307, redirect, Vec::new()),
            (WEIGHTS, Some(_)) => {
                let Faults { cut_after, stuck_at, ignores_ranges, corrupts } = self.faults;
                bytes[size - 1] ^= u8::from(corrupts);
                let start = start.filter(|_| !ignores_ranges).unwrap_or(0);
                let end = (start + cut_after.unwrap_or(size)).min(stuck_at.unwrap_or(size)).max(start);
                self.sent += end - start;
                let status = if start > 0 { 206 } else { 200 };
                (status, format!("Content-Length: {}", size - start), bytes[start..end].into())
            }
            (_, Some(_)) => {
                let blob = [format!("blob {size}\0").as_bytes(), &bytes].concat();
                let checksum = hex(digest(&SHA1_FOR_LEGACY_USE_ONLY, &blob));
                let body = if request.starts_with("HEAD ") { Vec::new() } else { bytes };
                (200, format!("Content-Length: {size}\r\nETag: W/\"{checksum}\""), body)
            }
        }
    }
}

fn hex(hash: impl AsRef<[u8]>) -> String {
    hash.as_ref().iter().map(|byte| format!("{byte:02x}")).collect()
}
