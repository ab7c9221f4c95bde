//! Many requests at once: lists beside writes and fits, and the most that the server takes.

use std::thread;
use std::time::{Duration, Instant};

use serde::Serialize;
use serde_json::Value;

use super::lists::{list, warm_up};
use crate::data::{Stream, World};
use crate::installation::{Installation, settings};
use crate::process::peak_memory;
use crate::report::{duration, grouped};
use crate::site::{Client, Server, Site};
use crate::timing::{Limit, Sample, concurrently, paced};

const LISTS_A_SECOND: f64 = 200.0;
const BATCH: usize = 100;
const BATCHES_A_SECOND: f64 = 20.0;
const FITS: u64 = 3;

pub fn send_events(server: &Client, events: &[impl Serialize]) -> Sample {
    let answer = server.time_text("POST /v1/events", &serde_json::to_string(events).unwrap());
    // Two requests in one millisecond may repeat an event.
    assert!(
        answer.json()["new"].as_u64().unwrap() as usize >= events.len() * 9 / 10,
        "the events are not new"
    );
    answer.says("received", events.len())
}

pub fn run(installation: &Installation) {
    let (server, world) = (installation.server(), &installation.world);
    warm_up(server, world);
    let table = installation.table("Traffic");
    table.row("The first 15,000 events, 100 to a request", || first_events(installation, server));
    let time = Duration::from_millis(world.size.scaled(4000).max(500));
    table.row("200 lists a second, and nothing else", || {
        let began = Instant::now();
        paced(LISTS_A_SECOND, || began.elapsed() < time, |k| list(server, &world.regular(k)))
    });
    table.row("The same, beside 2,000 events a second", || {
        lists_beside_events(installation, server, |elapsed| elapsed < time)
    });
    let flat_out = Limit { runs: u64::MAX, time: time / 2 };
    table.row("Lists, flat out on 4 connections", || {
        let (samples, rate) = concurrently(4, flat_out, |k| list(server, &world.regular(k)));
        concluded(samples, server, format!("{} lists a second", grouped(rate as u64)))
    });
    for (count, connections) in [(1, 1), (1, 32), (BATCH, 4)] {
        table.row(&format!("Durable events, {count} to a request, flat out on {connections}"), || {
            let seed = installation.run + (count * connections) as u64 * 1_000_000;
            let (samples, rate) =
                concurrently(connections, flat_out, |k| send_visits(server, world, seed + k, count));
            concluded(samples, server, format!("{} events a second", grouped((rate * count as f64) as u64)))
        });
    }
}

/// By default the next fit is hours away. This server fits the topics again after every 1,000 reads.
pub fn refit(installation: &Installation) {
    let site = Site::with_settings(&(settings(&installation.world) + "lda.refit_hours = 0.000001"));
    // It is killed at the end, so that the store keeps the snapshot that suits the other sections.
    let server = installation.store().serve(&site);
    first_events(installation, &server);
    warm_up(&server, &installation.world);
    installation.table("Refitting").row(
        "200 lists and 2,000 events a second, while models are fitted",
        || {
            let (before, logged) = (server.metric("fits_total"), site.read("log").len());
            let fits = || server.metric("fits_total") - before;
            let mut samples =
                lists_beside_events(installation, &server, |elapsed| fits() < FITS && elapsed.as_secs() < 40);
            assert!(fits() > 0, "no model was fitted");
            samples.last_mut().unwrap().note += &format!(" ({})", fits_in(&site.read("log")[logged..]));
            samples
        },
    );
}

/// The rankers learn from the first events after a lull, up to an allowance. That is not a busy site's usual cost.
fn first_events(installation: &Installation, server: &Server) -> Vec<Sample> {
    let batch = |k: u64| send_visits(server, &installation.world, installation.run - k, BATCH);
    (1..=150).map(batch).collect()
}

/// Each model that a server's log says was fitted, and how long that took.
fn fits_in(log: &str) -> String {
    let fit = |line: &str| {
        let entry: Value = serde_json::from_str(line).ok()?;
        Some(format!("{} {:.1} s", entry["model"].as_str()?, entry["seconds"].as_f64()?))
    };
    Vec::from_iter(log.lines().filter_map(fit)).join(", ")
}

/// `goes_on` is asked after each batch of events, and is told how long it has been.
fn lists_beside_events(
    installation: &Installation,
    server: &Server,
    goes_on: impl Fn(Duration) -> bool + Send,
) -> Vec<Sample> {
    let (world, seed) = (&installation.world, installation.run);
    let (began, fits) = (Instant::now(), server.metric("fits_total"));
    let (lists, batches) = thread::scope(|scope| {
        let send = |k: u64| send_visits(server, world, seed + k, BATCH);
        let sender = scope.spawn(move || paced(BATCHES_A_SECOND, || goes_on(began.elapsed()), send));
        let lists = paced(LISTS_A_SECOND, || !sender.is_finished(), |k| list(server, &world.regular(k)));
        (lists, sender.join().unwrap().len())
    });
    let (events, fits) = (grouped((batches * BATCH) as u64), server.metric("fits_total") - fits);
    concluded(lists, server, format!("{events} events in {}. Fits: {fits}", duration(began.elapsed())))
}

pub fn send_visits(server: &Client, world: &World, seed: u64, events: usize) -> Sample {
    let reader = |random: &mut _| world.returning_reader(random, world.size.readers());
    send_events(server, &world.events_now(&mut Stream::Request.of(seed), events, reader))
}

fn concluded(mut samples: Vec<Sample>, server: &Server, note: String) -> Vec<Sample> {
    let last = samples.last_mut().expect("nothing ran");
    (last.memory, last.note) = (peak_memory(server.process_id()), note);
    samples
}
