//! Three nodes and a throwaway PostgreSQL on loopback.
//!
//! Costs are processor time, which other work on the machine disturbs less than it does a rate.

use std::ops::Range;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::thread;
use std::time::Duration;

use newsvane_records::Timestamp;
use newsvane_testbed::Server as Postgres;
use rand::RngExt;
use serde_json::json;

use super::lists::list;
use crate::data::{Size, Stream, article_id, reader_id, zipf};
use crate::installation::Installation;
use crate::process::{load_average, processor_seconds};
use crate::report::{Table, grouped, megabytes};
use crate::site::{Server, Site};
use crate::store::{self, Store};
use crate::timing::{Limit, ONCE, Sample, concurrently, timed, wait_until};

const ARTICLES: u64 = 2000;
const READERS: u64 = 500_000;
/// The cache of readers is full well before the first measurement of memory, as on any large site.
const CACHED_READERS: u64 = 20_000;

struct Cluster {
    /// The first fits the models.
    nodes: Vec<(Server, Site)>,
    store: Store,
    size: Size,
    events: AtomicU64,
    table: Table,
}

pub fn run(installation: &Installation) {
    let (world, size) = (&installation.world, installation.world.size);
    let table = installation.table("Three nodes on PostgreSQL");
    let store = Store::Postgres(store::start_postgres());
    let mut cluster = Cluster { nodes: Vec::new(), store, size, events: AtomicU64::new(0), table };
    for _ in 0..3 {
        cluster.nodes.push(cluster.start_node());
        wait_until(|| cluster.node(0).metric("fitting_node") == 1);
    }
    cluster.node(0).put_articles((0..ARTICLES).map(|k| world.article(size.articles() + k)).collect());

    let readers = size.scaled(READERS);
    // Several times over, so that what grows with events rather than with readers has levelled off.
    cluster.grow(0..readers / 10, 5);
    cluster.grow(readers / 10..readers, 1);
    cluster.measure_writes(readers);
    cluster.measure_lists(readers);
    cluster.measure_spread();
    cluster.replace_a_node();
    println!(
        "\nCPU is microseconds for each event or list: on node 1 (which fits), 2 and 3; \
         then in the database, writing and otherwise."
    );
}

impl Cluster {
    fn start_node(&self) -> (Server, Site) {
        let site = Site::with_settings(&format!("readers.max_cached = {}", self.size.scaled(CACHED_READERS)));
        (self.store.serve(&site), site)
    }

    /// Has each of these readers make some visits of four reads, and reports the memory that is then in use.
    fn grow(&self, readers: Range<u64>, visits: u64) {
        let batches = (readers.end - readers.start) / 25;
        self.measure("Events, 25 readers a batch of 100, to all nodes", batches * visits, 100, 12, |k| {
            self.send(k, (0..100).map(|event| readers.start + k % batches * 25 + event / 4))
        });
        let memory = self.each(|node| megabytes(node.metric("resident_bytes"))).join(", ");
        let [event, reader] = ["events", "readers"].map(|table| {
            self.sql(&format!(
                "SELECT pg_total_relation_size('newsvane.{table}') / count(*) FROM newsvane.{table}"
            ))
        });
        let note = format!("Nodes hold {memory}; the database {event} bytes an event and {reader} a reader");
        self.table.remark(&format!("With {} readers", grouped(readers.end)), &note);
    }

    fn measure_writes(&self, readers: u64) {
        let anyone = |seed: u64| Stream::Request.of(seed).random_iter().map(move |any: u64| any % readers);
        let requests = |count: u64| self.size.scaled(count);
        self.measure("Events, 100 readers a batch of 100, to all nodes", requests(4000), 100, 12, |k| {
            self.send(k, anyone(k).take(100))
        });
        self.measure("The same, all to node 2", requests(2000), 100, 4, |k| {
            self.send(1, anyone(4000 + k).take(100))
        });
        let one = |k: u64| self.send(1, anyone(k).take(1));
        self.measure("Events one at a time, all to node 2", requests(3000), 1, 1, one);
        self.measure("The same, on 32 connections", requests(10_000), 1, 32, one);
    }

    fn measure_lists(&self, readers: u64) {
        let requests = |count: u64| self.size.scaled(count);
        let of = |reader: u64| list(self.node(1), &reader_id(reader % readers));
        self.measure("Lists for no reader, node 2", requests(10_000), 1, 1, |_| {
            self.node(1).time("POST /v1/recommend", json!({})).lists(10)
        });
        self.measure("Lists for readers to be loaded, node 2", requests(3000), 1, 8, |k| of(k * 101));
        self.send(1, 0..100);
        (0..100).for_each(|reader| drop(of(reader)));
        self.measure("Lists for readers in memory, node 2", requests(10_000), 1, 1, |k| of(k % 100));
        self.measure("The same, on 32 connections", requests(20_000), 1, 32, |k| of(k % 100));
    }

    /// How long an event takes to reach a node that nobody asks to look, while another is written to.
    fn measure_spread(&self) {
        self.table.time("A change reaching an idle node", Limit { runs: 40, time: Duration::MAX }, |k| {
            thread::sleep(Duration::from_millis(Stream::Request.of(k).random_range(0..100)));
            self.send(1, k * 100..k * 100 + 100);
            wait_until(|| self.has_every_event(self.node(2)))
        });
    }

    fn replace_a_node(&mut self) {
        self.nodes.remove(0).0.stop();
        let (node, sample) = timed(|| self.start_node());
        self.nodes.push(node);
        self.table.time("A new node, until it is ready", ONCE, |_| {
            self.settle();
            let bytes =
                self.sql("SELECT sum(length(bytes)) FROM newsvane.snapshots WHERE name LIKE 'state-%'");
            let (snapshot, events) = (megabytes(bytes.parse().unwrap()), grouped(self.events.load(Relaxed)));
            sample
                .clone()
                .noting(format!("From a snapshot of {snapshot}; every node has all {events} events"))
        });
    }

    /// Makes requests that each carry `size` things, and reports the rate and the cost of a thing.
    fn measure(
        &self,
        what: &str,
        runs: u64,
        size: u64,
        connections: usize,
        request: impl Fn(u64) -> Sample + Sync,
    ) {
        self.table.row(what, || {
            let before = self.processor_seconds();
            let (mut samples, rate) = concurrently(connections, Limit { runs, time: Duration::MAX }, request);
            self.settle();
            let cost = |(now, then): (f64, f64)| format!("{:.1}", (now - then) * 1e6 / (runs * size) as f64);
            let costs = Vec::from_iter(self.processor_seconds().into_iter().zip(before).map(cost));
            let (nodes, database) = (costs[..3].join(", "), costs[3..].join(", "));
            let (rate, load) = (grouped((rate * size as f64) as u64), load_average());
            samples.last_mut().unwrap().note =
                format!("{rate} a second at a load of {load}. CPU: {nodes}; {database}");
            samples
        });
    }

    /// Sends a read for each reader, mostly of the same few hundred articles.
    fn send(&self, node: u64, readers: impl Iterator<Item = u64>) -> Sample {
        let event = |reader: u64| {
            let number = self.events.fetch_add(1, Relaxed);
            let article = article_id(self.size.articles() + zipf(&mut Stream::Request.of(number), ARTICLES));
            let (reader, time) = (reader_id(reader), Timestamp::now().millis());
            format!(r#"{{"reader":"{reader}","article":"{article}","time":{time},"list":{number}}}"#)
        };
        let events = Vec::from_iter(readers.map(event));
        self.node(node)
            .time_text("POST /v1/events", &format!("[{}]", events.join(",")))
            .says("new", events.len())
    }

    /// Waits until every node has every event, once.
    fn settle(&self) {
        wait_until(|| self.nodes.iter().all(|(node, _)| self.has_every_event(node)));
    }

    fn has_every_event(&self, node: &Server) -> bool {
        node.metric("events_total") == self.events.load(Relaxed)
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
        seconds.extend([writing, all - writing + processor_seconds(self.database().process_id())]);
        seconds
    }

    fn node(&self, number: u64) -> &Server {
        &self.nodes[number as usize % self.nodes.len()].0
    }

    fn each<T>(&self, read: impl Fn(&Server) -> T) -> Vec<T> {
        self.nodes.iter().map(|(node, _)| read(node)).collect()
    }

    fn database(&self) -> &Postgres {
        let Store::Postgres(database) = &self.store else { unreachable!("nodes share PostgreSQL") };
        database
    }

    fn sql(&self, sql: &str) -> String {
        store::sql(self.database(), sql)
    }
}
