//! Sends made-up traffic to a server of your own, and reports its rate and its memory.
//!
//! It fills the store with junk, so give the server a data folder that you can throw away.

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use clap::Parser;
use newsvane_records::Timestamp;
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus as Random;
use serde_json::{Value, json};

const BATCH: u64 = 100;
const READERS: f64 = 1e6;
const WORDS: f64 = 5e4;
/// Reads go to about this many of the latest articles.
const RECENT_ARTICLES: f64 = 1e3;

#[derive(Parser)]
struct Args {
    /// The server's address
    #[arg(default_value = "http://127.0.0.1:8480")]
    server: String,
    #[arg(long, env = "NEWSVANE_API_KEY", hide_env_values = true)]
    key: String,
    #[arg(long, default_value_t = 20)]
    seconds: u64,
    #[arg(long, default_value_t = 4)]
    connections: u64,
    /// Events a second; without this, as many as the server takes
    #[arg(long)]
    rate: Option<f64>,
    /// Lists to ask for after each batch of 100 events
    #[arg(long, default_value_t = 0)]
    lists: u32,
    /// Batches of events for each new article
    #[arg(long, default_value = "10")]
    batches_an_article: std::num::NonZeroU64,
}

struct Load {
    args: Args,
    agent: ureq::Agent,
    began: Instant,
    batches: AtomicU64,
    new_events: AtomicU64,
}

fn main() -> Result<()> {
    let args = Args::parse();
    let pooled = ureq::Agent::config_builder().max_idle_connections_per_host(1000).max_idle_connections(1000);
    let (agent, (batches, new_events)) = (pooled.proxy(None).build().new_agent(), Default::default());
    let load = &Load { args, agent, began: Instant::now(), batches, new_events };
    thread::scope(|scope| {
        let senders =
            Vec::from_iter((0..load.args.connections).map(|seed| scope.spawn(move || load.send(seed))));
        for _ in 0..10 {
            thread::sleep(Duration::from_secs(load.args.seconds) / 10);
            load.report()?;
        }
        senders.into_iter().try_for_each(|sender| sender.join().ok().context("a sender panicked")?)
    })
}

impl Load {
    fn send(&self, seed: u64) -> Result<()> {
        let random = &mut Random::seed_from_u64(seed);
        while self.began.elapsed().as_secs() < self.args.seconds {
            let batch = self.batches.fetch_add(1, Relaxed);
            let due = self.args.rate.map_or(0.0, |rate| (batch * BATCH) as f64 / rate);
            thread::sleep(Duration::from_secs_f64(due).saturating_sub(self.began.elapsed()));
            let latest = batch / self.args.batches_an_article;
            if batch % self.args.batches_an_article == 0 {
                let article = json!({"id": latest, "title": words(random, 8), "body": words(random, 300)});
                self.post("articles", &json!([article]))?;
            }
            let events = (0..BATCH).map(|k| {
                let (reader, age) = (reader(random, batch), zipf(random, RECENT_ARTICLES) - 1);
                let time = Timestamp::now().millis() - k as i64;
                json!({"reader": reader, "article": latest.saturating_sub(age), "time": time})
            });
            let counts = self.post("events", &Value::from_iter(events))?;
            self.new_events.fetch_add(counts["new"].as_u64().context("no count came back")?, Relaxed);
            for _ in 0..self.args.lists {
                self.post("recommend", &json!({"reader": reader(random, batch)}))?;
            }
        }
        Ok(())
    }

    fn post(&self, route: &str, body: &Value) -> Result<Value> {
        let request = self.agent.post(format!("{}/v1/{route}", self.args.server));
        let mut reply = request.header("authorization", self.bearer()).send(body.to_string())?;
        Ok(serde_json::from_reader(reply.body_mut().as_reader())?)
    }

    fn report(&self) -> Result<()> {
        let request = self.agent.get(format!("{}/metrics", self.args.server));
        let metrics = request.header("authorization", self.bearer()).call()?.body_mut().read_to_string()?;
        let metric =
            |name| metrics.lines().find_map(|line| line.strip_prefix(name)?.trim().parse::<u64>().ok());
        let (seconds, events) = (self.began.elapsed().as_secs_f64(), self.new_events.load(Relaxed));
        println!(
            "{seconds:4.0} s  {events:9} events  {:6.0} a second  {:5} MB  {:7} readers and {:6} articles in memory",
            events as f64 / seconds,
            metric("newsvane_resident_bytes").unwrap_or_default() >> 20,
            metric("newsvane_readers_in_memory").unwrap_or_default(),
            metric("newsvane_articles_in_memory").unwrap_or_default(),
        );
        Ok(())
    }

    fn bearer(&self) -> String {
        format!("Bearer {}", self.args.key)
    }
}

/// The keenest reader keeps leaving and the rest move up, so histories do not lengthen as a run goes on.
fn reader(random: &mut Random, batch: u64) -> String {
    format!("reader-{}", batch / 10 + zipf(random, READERS))
}

/// A rank from 1 to about `most`, as likely as its inverse.
fn zipf(random: &mut Random, most: f64) -> u64 {
    most.powf(random.random()) as u64
}

fn words(random: &mut Random, count: usize) -> String {
    let letters =
        |rank: u64| String::from_iter(rank.to_string().bytes().map(|digit| char::from(digit - b'0' + b'k')));
    Vec::from_iter((0..count).map(|_| format!("w{}", letters(zipf(random, WORDS))))).join(" ")
}
