//! Measures three nodes and a throwaway PostgreSQL on loopback, under made-up traffic. Linux only.
//!
//! Costs are processor time, which other work on the machine disturbs less than it does a rate.
#![allow(clippy::unwrap_used, reason = "a failure ends the measurement")]

#[allow(dead_code, reason = "the tests use the rest")]
#[path = "../tests/it/site.rs"]
mod site;

use std::ops::Range;
use std::process::Command;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};
use std::{fs, thread};

use newsvane_records::{Id, Timestamp};
use newsvane_testbed::Server as Postgres;
use serde_json::{Value, json};
use site::{KEY, Server, Site, eventually};

const ARTICLES: u64 = 2000;
const READERS: u64 = 500_000;
/// The cache of readers is full well before the first measurement of memory, as on any large site.
const SETTINGS: &str = "[readers]\nmax_cached = 20000";
const TICKS_A_SECOND: f64 = 100.0;

struct Cluster {
    /// The first fits the models.
    nodes: Vec<(Server, Site)>,
    database: Postgres,
    events: AtomicU64,
}

fn main() {
    let database = Postgres::start();
    for setting in ["shared_buffers = '1GB'", "max_wal_size = '4GB'"] {
        Postgres::sql(&database.url(), &format!("ALTER SYSTEM SET {setting}"));
    }
    database.crash();
    database.resume();
    let mut cluster = Cluster { nodes: Vec::new(), database, events: AtomicU64::new(0) };
    for _ in 0..3 {
        cluster.nodes.push(cluster.start_node());
        eventually(|| cluster.node(0).metric("fitting_node") == 1);
    }
    let words = |seed: u64, count| Vec::from_iter((0..count).map(|k| word(seed * 1000 + k))).join(" ");
    let article = |k| json!({"id": k, "title": words(k, 8), "body": words(k, 300)});
    cluster.node(0).put_articles((0..ARTICLES).map(article).collect());

    println!(
        "{:46} {:>7} {:>5}  µs of CPU each: nodes 1 (fits), 2, 3, database writing, other",
        "", "a second", "load"
    );
    // Several times over, so that what grows with events rather than with readers has levelled off.
    cluster.grow(0..READERS / 10, 5);
    cluster.grow(READERS / 10..READERS, 1);
    cluster.measure_writes();
    cluster.measure_lists();
    cluster.measure_spread();

    cluster.nodes.remove(0).0.stop();
    let began = Instant::now();
    cluster.nodes.push(cluster.start_node());
    let snapshot =
        cluster.sql("SELECT sum(length(bytes)) / 1000000 FROM newsvane.snapshots WHERE name = 'engine'");
    println!("a new node was ready within {:.1?}, from a snapshot of {snapshot} MB", began.elapsed());
    cluster.settle();
    println!("events at each node: {:?}", cluster.each(|node| node.metric("events_total")));
}

impl Cluster {
    fn start_node(&self) -> (Server, Site) {
        let site = Site::with_settings(SETTINGS);
        let mut command = site.command("serve");
        (site.start(command.env("NEWSVANE_DATA", self.database.url()).env("NEWSVANE_API_KEY", KEY)), site)
    }

    /// Has each of these readers make some visits of four reads, and reports the memory that is then in use.
    fn grow(&self, readers: Range<u64>, visits: u64) {
        let batches = (readers.end - readers.start) / 25;
        self.measure("events, 25 readers a batch of 100, all nodes", batches * visits, 100, 12, |k| {
            self.send(k, (0..100).map(|event| readers.start + k % batches * 25 + event / 4));
        });
        let memory = self.each(|node| node.metric("resident_bytes") >> 20);
        let bytes = |table: &str| {
            self.sql(&format!(
                "SELECT pg_total_relation_size('newsvane.{table}') / count(*) FROM newsvane.{table}"
            ))
        };
        let (event, reader) = (bytes("events"), bytes("readers"));
        println!(
            "  {} readers: nodes hold {memory:?} MB; {event} bytes an event, {reader} a reader",
            readers.end
        );
    }

    fn measure_writes(&self) {
        let anyone = |k: u64| (0..100).map(move |event| scatter(k * 100 + event) % READERS);
        self.measure("events, 100 readers a batch of 100, all nodes", 4000, 100, 12, |k| {
            self.send(k, anyone(k))
        });
        self.measure("the same, all to node 2", 2000, 100, 4, |k| self.send(1, anyone(4000 + k)));
        self.measure("events one at a time, all to node 2", 3000, 1, 1, |k| self.send(1, anyone(k).take(1)));
        self.measure("the same, on 32 connections", 10_000, 1, 32, |k| self.send(1, anyone(k).take(1)));
    }

    fn measure_lists(&self) {
        let list = |request: Value| {
            let list = self.node(1).ok("POST /v1/recommend", request);
            assert!(list["degraded"].is_null() && site::ids(&list).len() == 10, "{list}");
        };
        let of = |reader: u64| list(json!({"reader": format!("reader-{reader}")}));
        self.measure("lists for no reader, node 2", 10_000, 1, 1, |_| list(json!({})));
        self.measure("lists for readers to be loaded, node 2", 3000, 1, 8, |k| of(k * 101));
        self.send(1, 0..100);
        (0..100).for_each(of);
        self.measure("lists for readers in memory, node 2", 10_000, 1, 1, |k| of(k % 100));
        self.measure("the same, on 32 connections", 20_000, 1, 32, |k| of(k % 100));
    }

    /// How long an event takes to reach a node that nobody asks to look, while another is written to.
    fn measure_spread(&self) {
        let mut delays = Vec::from_iter((0..40).map(|k| {
            thread::sleep(Duration::from_millis(scatter(k) % 100));
            self.send(1, k * 100..k * 100 + 100);
            let began = Instant::now();
            while self.node(2).metric("events_total") < self.events.load(Relaxed) {
                thread::sleep(Duration::from_millis(5));
            }
            began.elapsed()
        }));
        delays.sort();
        println!(
            "a change reached an idle node in {:.0?} (median) and {:.0?} (worst of 40)",
            delays[20], delays[39]
        );
    }

    /// Makes requests that each carry `size` things, and reports the rate and the cost of a thing.
    fn measure(
        &self,
        what: &str,
        requests: u64,
        size: u64,
        connections: usize,
        request: impl Fn(u64) + Sync,
    ) {
        let (before, began, next) = (self.processor_seconds(), Instant::now(), AtomicU64::new(0));
        let work = || {
            std::iter::repeat_with(|| next.fetch_add(1, Relaxed))
                .take_while(|&k| k < requests)
                .for_each(&request)
        };
        thread::scope(|scope| (0..connections).for_each(|_| drop(scope.spawn(work))));
        let things = (requests * size) as f64;
        let rate = things / began.elapsed().as_secs_f64();
        self.settle();
        let costs = self.processor_seconds().into_iter().zip(before).map(|(now, then)| (now - then) / things);
        let costs = String::from_iter(costs.map(|seconds| format!("{:8.1}", seconds * 1e6)));
        let load = fs::read_to_string("/proc/loadavg").unwrap();
        println!("{what:46} {rate:8.0} {:>5} {costs}", load.split(' ').next().unwrap());
    }

    /// Sends a read for each reader, mostly of the same few hundred articles.
    fn send(&self, node: u64, readers: impl Iterator<Item = u64>) {
        let event = |reader| {
            let number = self.events.fetch_add(1, Relaxed);
            let (article, time) = (skewed(number, ARTICLES) - 1, Timestamp::now().millis());
            format!(r#"{{"reader":"reader-{reader}","article":{article},"time":{time},"list":{number}}}"#)
        };
        let events = Vec::from_iter(readers.map(event));
        let reply = self.node(node).try_send("POST /v1/events", &format!("[{}]", events.join(","))).unwrap();
        assert_eq!(reply.body["new"], events.len(), "{reply:?}");
    }

    /// Waits until every node has every event, once.
    fn settle(&self) {
        eventually(|| self.each(|node| node.metric("events_total")) == [self.events.load(Relaxed); 3]);
    }

    /// Of each node, of the database's sessions that write, and of the rest of the database.
    fn processor_seconds(&self) -> Vec<f64> {
        let sessions = |condition: &str| {
            let ids = self.sql(&format!(
                "SELECT pid FROM pg_stat_activity WHERE pid <> pg_backend_pid() AND {condition}"
            ));
            ids.lines().map(|id| processor_seconds(id.parse().unwrap())).sum::<f64>()
        };
        let (writing, all) = (sessions("application_name = 'newsvane writer'"), sessions("true"));
        let mut seconds = self.each(|node| processor_seconds(node.process_id()));
        seconds.extend([writing, all - writing + processor_seconds(self.database.process_id())]);
        seconds
    }

    fn node(&self, number: u64) -> &Server {
        &self.nodes[number as usize % self.nodes.len()].0
    }

    fn each<T>(&self, read: impl Fn(&Server) -> T) -> Vec<T> {
        self.nodes.iter().map(|(node, _)| read(node)).collect()
    }

    fn sql(&self, sql: &str) -> String {
        Postgres::sql(&self.database.url(), sql)
    }
}

/// A process's own, and that of its children that have ended.
fn processor_seconds(process: u32) -> f64 {
    let stat = fs::read_to_string(format!("/proc/{process}/stat")).unwrap_or_default();
    let fields = stat.rsplit(") ").take(1).flat_map(|rest| rest.split(' '));
    fields.skip(11).take(4).map(|ticks| ticks.parse::<f64>().unwrap()).sum::<f64>() / TICKS_A_SECOND
}

fn scatter(number: u64) -> u64 {
    Id::from(number).fingerprint()
}

/// A rank from 1 to `most`, as likely as its inverse.
fn skewed(seed: u64, most: u64) -> u64 {
    (most as f64).powf(scatter(seed) as f64 / u64::MAX as f64) as u64
}

fn word(seed: u64) -> String {
    skewed(seed, 50_000)
        .to_string()
        .bytes()
        .map(|digit| char::from(digit - b'0' + b'k'))
        .chain(['x'])
        .collect()
}

fn newsvane() -> Command {
    Command::new(env!("CARGO_BIN_EXE_newsvane"))
}

fn succeeds(command: &mut Command) {
    assert!(command.status().unwrap().success());
}
