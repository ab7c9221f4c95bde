use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::SeqCst;
use std::{fs, thread};

use super::*;

const WRITERS: usize = 4;
const BATCH: usize = 100;

/// Sends batches, each named by its list, until the server dies. Gives the names of those acknowledged.
fn write_until_killed(client: &Client, writer: &str, progress: &AtomicUsize) -> Vec<String> {
    let acknowledged = |list: &String| {
        let events =
            (0..BATCH).map(|k| json!({"reader": k % 7, "article": k, "list": list, "kind": "shown"}));
        let Ok(reply) = client.try_send("POST /v1/events", &Value::from_iter(events).to_string()) else {
            return false;
        };
        progress.fetch_add(1, SeqCst);
        reply.status == 200
    };
    (0..).map(|batch| format!("{writer}-{batch}")).take_while(acknowledged).collect()
}

/// `NEWSVANE_CRASH_ROUNDS=100` runs it at length.
#[test]
fn killing_the_server_under_load_loses_no_acknowledged_write() {
    let rounds = std::env::var("NEWSVANE_CRASH_ROUNDS").map_or(4, |rounds| rounds.parse().unwrap());
    let site = Site::with_settings("[storage]\nsnapshot_seconds = 1");
    let mut acknowledged = Vec::new();
    for round in 0..rounds {
        let (server, progress) = (site.serve(), &AtomicUsize::new(0));
        let client = &server.clone();
        thread::scope(|scope| {
            let spawn =
                |k| scope.spawn(move || write_until_killed(client, &format!("{round}-{k}"), progress));
            let writers = Vec::from_iter((0..WRITERS).map(spawn));
            eventually(|| progress.load(SeqCst) > 5 + round * 37 % 100);
            drop(server);
            acknowledged.extend(writers.into_iter().flat_map(|writer| writer.join().unwrap()));
        });
    }

    crate::succeeds(&mut site.command("export out"));
    let (events, mut stored) = (site.read("out/events.csv"), BTreeMap::new());
    for row in events.lines().skip(1) {
        *stored.entry(row.split(',').nth(4).unwrap()).or_insert(0) += 1;
    }
    assert!(
        acknowledged.len() > rounds && acknowledged.iter().all(|list| stored.contains_key(list.as_str()))
    );
    assert!(stored.values().all(|&count| count == BATCH), "a batch was stored in part");
    assert_eq!(site.serve().metric("events_total"), (stored.len() * BATCH) as u64);
    println!("{} events were acknowledged and {} stored", acknowledged.len() * BATCH, stored.len() * BATCH);
}

/// The files of the snapshots and models whose names start so.
pub(super) fn snapshots(site: &Site, start: &str) -> Vec<PathBuf> {
    let names = fs::read_dir(site.path("data"))
        .expect("a data folder")
        .flatten()
        .map(|file| file.file_name().display().to_string());
    let names = names.filter(|name| name.starts_with(start) && name.ends_with(".snapshot"));
    names.map(|name| site.path("data").join(name)).collect()
}

#[test]
fn a_restart_goes_on_from_its_snapshot_as_if_it_had_never_stopped() {
    let site = Site::new();
    let server = site.serve_by_log();
    stock(&server);
    server.stop();
    let server = site.serve_by_log();
    server.read("ann", "space-1");
    server.delete("/v1/articles/sport-1");
    let before = every_list(&server, "ann", &Value::Null);
    drop(server);
    assert_eq!(every_list(&site.serve_by_log(), "ann", &Value::Null), before);
    assert!(site.read("log").contains("loaded a snapshot") && !site.read("log").contains("replayed"));
}

#[test]
fn a_damaged_or_outdated_snapshot_is_rebuilt_from_the_log() {
    let site = Site::new();
    let server = stocked(&site);
    server.read("ann", "space-1");
    server.stop();
    let file = snapshots(&site, "state-").remove(0);
    let whole = fs::read(&file).unwrap();
    let mut flipped = whole.clone();
    flipped[whole.len() / 2] ^= 1;
    for (bytes, settings) in
        [(&flipped[..], ""), (&whole[..whole.len() / 2], ""), (&[], ""), (&whole, "text.terms = 32")]
    {
        fs::write(&file, bytes).unwrap();
        site.write("settings.toml", settings);
        let server = site.serve();
        assert!(site.read("log").contains("replayed the log"));
        assert_offered(&server, "ann", "space-1", false);
        assert_offered(&server, "ann", "space-2", true);
    }
}

#[test]
fn a_snapshot_outlasts_settings_that_it_does_not_depend_on_and_commands_with_others() {
    let site = Site::new();
    stocked(&site).stop();
    site.write("settings.toml", "text.terms = 32");
    assert!(site.command("recommend ann").output().unwrap().status.success());
    assert_eq!(snapshots(&site, "state-").len(), 2);

    site.write("settings.toml", "seed = 2\nblend.spread = 2\nlda.topics = 7\n[variants.wary.mtt]\ngamma = 1");
    let server = site.serve();
    assert!(site.read("log").contains("loaded a snapshot") && !site.read("log").contains("replayed"));
    server.read("ann", "space-1");
    server.stop();
    // The variant shares the state, and the command's is no longer kept.
    assert_eq!(snapshots(&site, "state-").len(), 1);
}
