//! Getting the log into the store, and the store into a server.

use serde_json::json;

use crate::data::reader_id;
use crate::installation::Installation;
use crate::process::{bytes_in, peak_memory};
use crate::report::{grouped, megabytes};
use crate::site::Server;
use crate::timing::{FEW, ONCE, Sample, timed};

pub fn import(installation: &mut Installation) {
    let (size, log_bytes) = (installation.world.size, bytes_in(&installation.log().whole()));
    let [articles, events] = [size.articles() + 1, size.events() + size.heavy_events()].map(grouped);
    installation.table("Import").time("`import`", ONCE, |_| {
        let counts = format!("{articles} articles ({articles} new), {events} events");
        let sample = installation.import_anew().prints(&counts, 1);
        let [log, store] = [log_bytes, installation.store().bytes()].map(megabytes);
        sample.noting(format!("{articles} articles and {events} events: {log} of files, {store} stored"))
    });
}

pub fn start(installation: &Installation) {
    installation.store().delete_snapshots();
    let table = installation.table("Starting and stopping");
    let mut first = None;
    table.time("`serve`, by replaying the log", ONCE, |_| {
        let (server, sample) = serve(installation, false);
        first = Some(server);
        sample
    });
    table.time("Stopping, which saves a snapshot", ONCE, |_| {
        let server = first.take().expect("no server started");
        timed(|| server.stop()).1
    });
    table.time("`serve`, from the snapshot", FEW, |_| serve(installation, true).1);
}

/// Times a start up to its first personal list.
fn serve(installation: &Installation, is_from_snapshot: bool) -> (Server, Sample) {
    let (server, sample) = timed(|| {
        let server = installation.store().serve(&installation.site);
        server.time("POST /v1/recommend", json!({"reader": reader_id(0)})).lists(10);
        server
    });
    assert_eq!(
        installation.site.read("log").contains("loaded a snapshot"),
        is_from_snapshot,
        "a snapshot was used"
    );
    let [live, readers] = ["live_articles", "readers_in_memory"].map(|name| grouped(server.metric(name)));
    let sample = Sample { memory: peak_memory(server.process_id()), ..sample };
    (server, sample.noting(format!("To the first list; {live} articles live, {readers} readers in memory")))
}
