use std::net::TcpStream;
use std::process::Child;

use crate::server::free_port;
use crate::{PASSWORD, Server, eventually};

/// Runs the pooler until its input closes, which happens however the test's process ends.
const JANITOR: &str = r#""$0" "$1" & read -r _; kill -KILL $!"#;

/// A PgBouncer in front of a server, which is stopped when this is dropped or the process ends.
pub struct Pooler {
    port: u16,
    janitor: Child,
}

impl Pooler {
    /// Starts one with these lines of settings, such as `pool_mode = session`.
    pub fn start(server: &Server, settings: &str) -> Self {
        let port = free_port();
        let users = server.put_file(&format!("users-{port}"), &format!("\"newsvane\" \"{PASSWORD}\""));
        let settings = format!(
            "[databases]\n* = host=127.0.0.1 port={}\n[pgbouncer]\nlisten_addr = 127.0.0.1\nlisten_port = {port}\n\
             unix_socket_dir =\nauth_type = scram-sha-256\nauth_file = {}\n{settings}\n",
            server.port(),
            users.display(),
        );
        let settings = server.put_file(&format!("pooler-{port}.ini"), &settings);
        let janitor = server.janitor(JANITOR, env!("PGBOUNCER"), &settings);
        eventually("the pooler listens", || TcpStream::connect(("127.0.0.1", port)).ok());
        Self { port, janitor }
    }

    /// The URL of the database that every server starts with.
    pub fn url(&self) -> String {
        format!("postgres://newsvane:{PASSWORD}@127.0.0.1:{}/postgres", self.port)
    }
}

impl Drop for Pooler {
    fn drop(&mut self) {
        // Waiting closes the janitor's input.
        let _ = self.janitor.wait();
    }
}
