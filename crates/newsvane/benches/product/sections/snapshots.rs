//! Lists and writes while snapshots are saved.

use std::thread;
use std::time::Duration;

use super::lists::{list, warm_up};
use super::traffic::send_visits;
use crate::installation::{Installation, settings};
use crate::process::peak_memory;
use crate::report::duration;
use crate::site::Site;
use crate::timing::{Sample, paced, wait_until};

const A_SECOND: f64 = 50.0;
const SNAPSHOTS: usize = 3;

pub fn run(installation: &Installation) {
    let (world, run) = (&installation.world, installation.run);
    let site = Site::with_settings(&(settings(world) + "storage.snapshot_seconds = 2"));
    let server = installation.store().serve(&site);
    warm_up(&server, world);
    let saved = || site.read("log").matches("saved a snapshot").count();
    let before = saved();
    let (mut lists, mut writes) = thread::scope(|scope| {
        let saving = scope.spawn(|| wait_until(|| saved() >= before + SNAPSHOTS));
        let write = |k: u64| send_visits(&server, world, run + k, 1);
        let writes = scope.spawn(move || paced(A_SECOND, || !saving.is_finished(), write));
        let lists = paced(A_SECOND, || !writes.is_finished(), |k| list(&server, &world.regular(k)));
        (lists, writes.join().unwrap())
    });
    for samples in [&mut lists, &mut writes] {
        let slowest = samples.iter().map(|sample| sample.time).max().unwrap_or(Duration::ZERO);
        let note = format!("The slowest of {} took {}", samples.len(), duration(slowest));
        let last = samples.last_mut().expect("nothing ran");
        *last = Sample { time: last.time, memory: peak_memory(server.process_id()), note };
    }
    let table = installation.table("Through three snapshots");
    table.row("50 lists a second", || lists);
    table.row("50 events a second beside them, one to a request", || writes);
}
