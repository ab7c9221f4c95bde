use std::collections::{BTreeMap, BTreeSet};
use std::sync::Mutex;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};
use std::time::Instant;

use newsvane_records::Timestamp;
use newsvane_testbed::{PASSWORD, with_postgres};

use super::*;
use crate::site::{Client, eventually, ids};
use crate::succeeds;

with_postgres!(
    without_the_database_writes_are_refused_and_lists_are_degraded,
    a_node_forgets_what_an_asynchronous_standby_never_got,
    no_failure_loses_or_doubles_an_acknowledged_event,
);

const BATCH: u64 = 100;
const WRITERS: usize = 6;

fn without_the_database_writes_are_refused_and_lists_are_degraded() {
    let database = Postgres::start();
    let node = Node::start(&database.url());
    node.put_articles(articles(6));
    node.read("ann", "a0");
    node.ok("PATCH /v1/readers/ann/preferences", json!({"mute": [["noodle", "broth", "recipe", "kitchen"]]}));
    let list = |reader| node.ok("POST /v1/recommend", json!({"reader": reader, "method": "newest"}));
    let sound = list("ann");
    assert_eq!((ids(&sound).len(), &sound["degraded"]), (3, &Value::Null));

    database.crash();
    let refusal = node.send("POST /v1/events", json!([{"reader": "ann", "article": "a1"}]));
    assert_eq!((refusal.status, &refusal.body["code"]), (503, &json!("store_unavailable")));
    assert!(refusal.headers.contains_key("retry-after") && !refusal.body.to_string().contains("127.0.0.1"));
    let (known, stranger) = (list("ann"), list("stranger"));
    assert_eq!((ids(&known), ids(&stranger).len()), (ids(&sound), 6));
    for list in [known, stranger, node.get("/v1/trending")] {
        assert_eq!(list["degraded"], true);
    }
    assert_eq!((node.metric("degraded"), node.status("GET /health/ready", Value::Null)), (1, 200));
    let lag = || {
        let metrics = node.get("/metrics");
        let lag = metrics.as_str()?.lines().find_map(|line| line.strip_prefix("newsvane_lag_seconds "));
        lag?.parse::<f64>().ok()
    };
    eventually(|| lag().unwrap() > 1.0);

    database.resume();
    eventually(|| node.metric("degraded") == 0 && lag().unwrap() < 1.0);
    node.read("ann", "a1");
    assert_eq!((ids(&list("ann")).len(), &list("ann")["degraded"]), (2, &Value::Null));
    assert!(node.log().contains("the database is back") && !node.log().contains(PASSWORD));
}

fn a_node_forgets_what_an_asynchronous_standby_never_got() {
    let primary = Postgres::start();
    Node::start(&primary.url()).put_articles(articles(3));
    let standby = primary.standby();
    standby.crash();
    let node = Node::start(&Postgres::url_of(&[&primary, &standby], "postgres"));
    let offered = || node.recommend(json!({"reader": "ann", "method": "newest"}));
    node.read("ann", "a0");
    assert!(!offered().contains(&"a0".into()));

    primary.crash();
    standby.resume();
    standby.promote();
    eventually(|| {
        node.status("POST /v1/events", json!([{"reader": "ann", "article": "a1", "time": 1}])) == 200
    });
    eventually(|| offered().contains(&"a0".into()) && node.metric("replaying") == 0);
    assert_eq!((offered().len(), node.metric("events_total")), (2, 1));
}

/// Writers that send each batch to node after node until one acknowledges it, as a careful client does.
struct Traffic {
    nodes: Mutex<Vec<Client>>,
    epoch: Timestamp,
    begun: AtomicU64,
    acknowledged: AtomicU64,
    retries: AtomicU64,
    is_ending: AtomicBool,
}

impl Traffic {
    /// Each event has a placement of its own, by which it is found again.
    fn batch(&self, batch: u64) -> String {
        let event = |k: u64| {
            let (reader, article) = (format!("r{}", k * 7919 % 5003), format!("a{}", k % 30 * (k % 7) / 6));
            let time = self.epoch.millis() + (k / BATCH) as i64;
            json!({"reader": reader, "article": article, "time": time, "placement": format!("<{k}>")})
        };
        Value::from_iter((batch * BATCH..(batch + 1) * BATCH).map(event)).to_string()
    }

    fn write(&self) {
        while !self.is_ending.load(Relaxed) {
            let batch = self.begun.fetch_add(1, Relaxed);
            let (body, mut turn) = (self.batch(batch), batch as usize);
            eventually(|| {
                turn += 1;
                let node = self.nodes.lock().unwrap()[turn % 3].clone();
                let reply = node.try_send("POST /v1/events", &body).ok().filter(|reply| reply.status != 503);
                self.retries.fetch_add(reply.is_none().into(), Relaxed);
                let is_whole = |new: &Value| [json!(0), json!(BATCH)].contains(new);
                reply.inspect(|reply| assert!(is_whole(&reply.body["new"]), "{reply:?}")).is_some()
            });
            self.acknowledged.fetch_add(1, Relaxed);
        }
    }

    /// Waits for more batches than can be in flight. `NEWSVANE_TEST_BATCHES` makes a longer trial.
    fn go_on(&self) {
        let more = std::env::var("NEWSVANE_TEST_BATCHES").map_or(12, |batches| batches.parse().unwrap());
        let goal = self.acknowledged.load(Relaxed) + more;
        eventually(|| self.acknowledged.load(Relaxed) >= goal);
    }
}

/// Ends the traffic even if the test fails.
struct Ending<'a>(&'a Traffic);

impl Drop for Ending<'_> {
    fn drop(&mut self) {
        self.0.is_ending.store(true, Relaxed);
    }
}

fn no_failure_loses_or_doubles_an_acknowledged_event() {
    let primary = Postgres::start();
    let standby = primary.synchronous_standby();
    let url = Postgres::url_of(&[&primary, &standby], "postgres");
    let mut nodes = Vec::from(Node::start_together::<3>(&url));
    nodes[0].put_articles(articles(30));
    let clients = |nodes: &[Node]| Vec::from_iter(nodes.iter().map(|node| Client::clone(node)));
    let (begun, acknowledged, retries, is_ending) = Default::default();
    let epoch = Timestamp::now().plus_seconds(-600.0);
    let traffic = &Traffic { nodes: clients(&nodes).into(), epoch, begun, acknowledged, retries, is_ending };

    thread::scope(|scope| {
        let _ending = Ending(traffic);
        (0..WRITERS).for_each(|_| drop(scope.spawn(|| traffic.write())));
        for _ in 0..3 {
            traffic.go_on();
            drop(nodes.remove(0));
            nodes.push(Node::start(&url));
            *traffic.nodes.lock().unwrap() = clients(&nodes);
        }
        traffic.go_on();
        primary.crash();
        primary.resume();
        traffic.go_on();
        primary.crash();
        standby.promote();
        let (promoted, before) = (Instant::now(), traffic.acknowledged.load(Relaxed));
        eventually(|| traffic.acknowledged.load(Relaxed) > before);
        println!("writes resumed within {:?} of the promotion", promoted.elapsed());
        traffic.go_on();
    });

    let (sent, retries) = (traffic.acknowledged.load(Relaxed) * BATCH, traffic.retries.load(Relaxed));
    println!("{sent} events were acknowledged, after {retries} retries");
    assert!(retries > 0);
    let site = Site::new();
    succeeds(&mut command(&site, &url, "export out"));
    let exported = site.read("out/events.csv");
    let stored =
        Vec::from_iter(exported.split(['<', '>']).skip(1).step_by(2).map(|k| k.parse::<u64>().unwrap()));
    assert_eq!(stored.len() as u64, sent);
    assert!(BTreeSet::from_iter(stored).into_iter().eq(0..sent));

    eventually(|| {
        nodes.iter().all(|node| node.metric("events_total") >= sent && node.metric("degraded") == 0)
    });
    let request = json!({"method": "trending", "count": 30, "at": Timestamp::now()});
    let counters = |node: &Node| {
        let trending = node.ok("POST /v1/recommend", request.clone())["items"].take();
        let read_count = |item: &Value| (item["id"].to_string(), item["score"].as_f64().unwrap());
        let reads = BTreeMap::from_iter(trending.as_array().unwrap().iter().map(read_count));
        (node.metric("events_total"), node.metric("readers_in_memory"), reads)
    };
    let expected = counters(&nodes[0]);
    assert_eq!((expected.0, expected.2.len()), (sent, 30));
    assert!(expected.2.values().any(|&reads| reads > 100.0));
    for (events, readers, reads) in nodes[1..].iter().map(counters) {
        assert_eq!((events, readers), (expected.0, expected.1));
        // A node that replayed sums in another order, which rounds differently. One read is worth about 0.9.
        let is_same = |(id, count): (&String, &f64)| (reads[id] - count).abs() < 0.3;
        assert!(expected.2.iter().all(is_same), "{reads:?} against {:?}", expected.2);
    }
    eventually(|| nodes.iter().map(|node| node.metric("fitting_node")).sum::<u64>() == 1);
}
