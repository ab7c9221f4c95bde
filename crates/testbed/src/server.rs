use std::fs::{self, File};
use std::io::Write;
use std::net::TcpListener;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::OnceLock;
use std::sync::atomic::{AtomicU32, Ordering};

use crate::os;

/// The password of the user `newsvane`.
pub const PASSWORD: &str = "made-up-s3cret";

const PROGRAMS: &str = env!("POSTGRES_PROGRAMS");
/// PostgreSQL refuses to run as root, so root's tests run it as `nobody`.
const NOBODY: u32 = 65_534;
/// Waits for its input to close, which happens however the test's process ends.
const JANITOR: &str = r#"read -r _; "$0/pg_ctl" stop -D "$1/data" -m immediate; rm -rf "$1""#;

/// A server of its own, which is stopped and deleted when this is dropped or the process ends.
pub struct Server {
    folder: PathBuf,
    port: u16,
    owner: Option<u32>,
    janitor: Child,
}

impl Server {
    /// Starts an empty server.
    pub fn start() -> Self {
        let server = Self::unmade();
        server.put_file("password", PASSWORD);
        let options = "-D data -U newsvane --pwfile password -A scram-sha-256 -E UTF8 --no-locale --no-sync";
        run(server.program("initdb").args(options.split(' ')));
        server
            .configure("listen_addresses = '127.0.0.1'\nunix_socket_directories = ''\nmax_connections = 200");
        server.take_port_and_start()
    }

    /// The server for all of this process's tests that do it no harm.
    pub fn shared() -> &'static Self {
        static SHARED: OnceLock<Server> = OnceLock::new();
        SHARED.get_or_init(Self::start)
    }

    /// Makes an empty database, and gives its URL.
    pub fn new_database(&self) -> String {
        static COUNT: AtomicU32 = AtomicU32::new(0);
        let name = format!("test{}", COUNT.fetch_add(1, Ordering::Relaxed));
        Self::sql(&self.url(), &format!("CREATE DATABASE {name}"));
        Self::url_of(&[self], &name)
    }

    /// The URL of the database that every server starts with.
    pub fn url(&self) -> String {
        Self::url_of(&[self], "postgres")
    }

    /// The URL of a database on whichever of these servers is the primary.
    pub fn url_of(servers: &[&Self], database: &str) -> String {
        let hosts = Vec::from_iter(servers.iter().map(|server| format!("127.0.0.1:{}", server.port)));
        format!("postgres://newsvane:{PASSWORD}@{}/{database}", hosts.join(","))
    }

    /// The port that it listens on, at 127.0.0.1.
    pub fn port(&self) -> u16 {
        self.port
    }

    /// PostgreSQL's own client.
    pub fn psql() -> Command {
        Command::new(Path::new(PROGRAMS).join("psql"))
    }

    /// Runs SQL and gives what it printed, with `|` between columns.
    pub fn sql(url: &str, sql: &str) -> String {
        run(Self::psql().args(["-XAtq", "-c", sql, url])).trim().into()
    }

    /// Starts a standby that every commit on this server waits for.
    pub fn synchronous_standby(&self) -> Self {
        let standby = self.standby();
        Self::sql(&self.url(), "ALTER SYSTEM SET synchronous_standby_names = '*'");
        Self::sql(&self.url(), "SELECT pg_reload_conf()");
        let state = || Self::sql(&self.url(), "SELECT sync_state FROM pg_stat_replication");
        crate::eventually("the standby is synchronous", || (state() == "sync").then_some(()));
        standby
    }

    /// Starts a standby that commits do not wait for.
    pub fn standby(&self) -> Self {
        let standby = Self::unmade();
        let options = ["-D", "data", "--write-recovery-conf", "--checkpoint=fast", "--no-sync", "-d"];
        run(standby.program("pg_basebackup").args(options).arg(self.url()));
        standby.configure("wal_retrieve_retry_interval = 100ms");
        standby.take_port_and_start()
    }

    /// Makes a standby the primary.
    pub fn promote(&self) {
        self.control(&["promote"]);
    }

    /// Stops at once, with no checkpoint, as a crash would.
    pub fn crash(&self) {
        self.control(&["stop", "-m", "immediate"]);
    }

    /// Starts a server that is stopped, and waits until it answers.
    pub fn resume(&self) {
        self.control(&["start", "-l", "log"]);
    }

    /// Adds lines to the server's settings, for its next start.
    pub fn configure(&self, lines: &str) {
        let file = File::options().append(true).open(self.folder.join("data/postgresql.conf"));
        file.and_then(|mut file| writeln!(file, "{lines}")).expect("the settings can be written");
    }

    /// Writes a file that the server may read, and gives its path.
    pub fn put_file(&self, name: &str, text: &str) -> PathBuf {
        let file = self.folder.join(name);
        fs::write(&file, text)
            .and_then(|()| os::reserve(&file, self.owner))
            .expect("the file can be written");
        file
    }

    /// The id of the process that all of the server's others are children of.
    pub fn process_id(&self) -> u32 {
        let file =
            fs::read_to_string(self.folder.join("data/postmaster.pid")).expect("the server is running");
        file.lines().next().and_then(|line| line.parse().ok()).expect("the first line is the id")
    }

    fn unmade() -> Self {
        let folder = tempfile::TempDir::with_prefix("newsvane-postgres-").expect("a temporary folder").keep();
        let owner = os::belongs_to_root(&folder).then_some(NOBODY);
        os::reserve(&folder, owner).expect("the folder can be handed over");
        let janitor = janitor(command("sh".as_ref(), &folder, owner), JANITOR, PROGRAMS, &folder);
        Self { folder, port: free_port(), owner, janitor }
    }

    /// Starts a shell script as the server's user. It is to clean up when its input closes.
    pub(crate) fn janitor(&self, script: &str, program: &str, path: &Path) -> Child {
        janitor(command("sh".as_ref(), &self.folder, self.owner), script, program, path)
    }

    fn take_port_and_start(self) -> Self {
        self.configure(&format!("port = {}", self.port));
        self.resume();
        self
    }

    fn control(&self, arguments: &[&str]) {
        run(self.program("pg_ctl").args(["-D", "data"]).args(arguments));
    }

    fn program(&self, name: &str) -> Command {
        command(&Path::new(PROGRAMS).join(name), &self.folder, self.owner)
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        // Waiting closes the janitor's input.
        let _ = self.janitor.wait();
    }
}

pub(crate) fn free_port() -> u16 {
    TcpListener::bind("127.0.0.1:0").and_then(|free| free.local_addr()).expect("a port").port()
}

fn janitor(mut shell: Command, script: &str, program: &str, path: &Path) -> Child {
    os::detach(&mut shell).args(["-c", script, program]).arg(path);
    shell.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null()).spawn().expect("a shell")
}

fn command(program: &Path, folder: &Path, owner: Option<u32>) -> Command {
    let mut command = Command::new(program);
    command.current_dir(folder).env("HOME", folder);
    if let Some(owner) = owner {
        os::run_as(&mut command, owner);
    }
    command
}

fn run(command: &mut Command) -> String {
    let output = command.output().unwrap_or_else(|error| panic!("{command:?}: {error}"));
    assert!(output.status.success(), "{command:?}: {}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8_lossy(&output.stdout).into()
}
