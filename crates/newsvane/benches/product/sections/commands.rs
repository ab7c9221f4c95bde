//! The commands that do a job and end, and the demo.

use std::fs;

use serde_json::{Value, json};

use crate::data::{HEAVY_READER, reader_id};
use crate::installation::Installation;
use crate::process::{self, bytes_in, peak_memory};
use crate::report::{Table, grouped, megabytes};
use crate::site::array;
use crate::store::Store;
use crate::timing::{FEW, ONCE, Sample, timed};

pub fn run(installation: &Installation) {
    let recommend = |reader: u64| {
        let mut command = installation.command(&format!("recommend {} --json", reader_id(reader)));
        process::run(&mut command).prints("\"reason\":", 10)
    };
    // Leaves a snapshot, if there is none yet.
    recommend(0);
    let table = installation.table("Commands");
    table.time("`recommend`, from the snapshot", FEW, recommend);
    table.time("`recommend`, for the heavy reader", ONCE, |_| recommend(HEAVY_READER));
    copying(installation, &table);
    analysis(installation, &table);
    keys(installation, &table);
    super::feeds::commands(installation, &table);
    table.time("`demo`, until it serves", FEW, |_| {
        let (server, sample) = timed(|| installation.site.start(&mut installation.site.command("demo")));
        let key = super::session::between(&server.printed, "sign-in?key=", '&');
        server.with_key(key).time("POST /v1/recommend", json!({})).lists(10);
        let memory = peak_memory(server.process_id());
        server.stop();
        Sample { memory, ..sample }
    });
}

fn copying(installation: &Installation, table: &Table) {
    let [export, backup, restored] = ["export", "backup", "restored"].map(|name| installation.scratch(name));
    table.time("`export`", ONCE, |_| {
        let sample = process::run(installation.command("export").arg(&export)).prints("Exported", 1);
        let bytes = bytes_in(&export);
        assert!(bytes >= bytes_in(&installation.log().whole()), "the export is smaller than the log");
        fs::remove_dir_all(&export).unwrap();
        sample.noting(megabytes(bytes))
    });
    if let Store::Postgres(_) = installation.store() {
        return table.remark("`backup` and `restore`", "Not run: they are for SQLite");
    }
    table.time("`backup`", ONCE, |_| {
        let sample = process::run(installation.command("backup").arg(&backup)).prints("Backed up", 1);
        sample.noting(megabytes(bytes_in(&backup)))
    });
    table.time("`restore`", ONCE, |_| {
        let mut command = Store::Folder(restored.clone()).command(&installation.site, "restore");
        let sample = process::run(command.arg(&backup)).prints("Restored", 1);
        let bytes = bytes_in(&restored);
        [&backup, &restored].into_iter().for_each(|folder| fs::remove_dir_all(folder).unwrap());
        sample.noting(megabytes(bytes))
    });
}

fn analysis(installation: &Installation, table: &Table) {
    let slice = installation.log().slice();
    let articles = grouped(installation.world.size.live_articles().count() as u64);
    table.time("`topics --topics 50 --iterations 100`", ONCE, |_| {
        let mut command = installation.site.command("topics --topics 50 --iterations 100 --json");
        let run = process::run(command.arg(slice.join("articles.jsonl")));
        assert_eq!(array(&run.json()["topics"]).len(), 50);
        run.sample.noting(format!("The latest {articles} articles"))
    });
    for protocol in ["next-read", "shown-list"] {
        let words = format!("evaluate --protocol {protocol} --method blend");
        table.time(&format!("`{words}`"), ONCE, |_| {
            let run = process::run(installation.site.command(&words).arg("--json").arg(&slice));
            assert!(run.json()["blend"].as_object().is_some_and(|scores| scores.values().any(Value::is_f64)));
            run.sample.noting("Those articles, and the last 60,000 events at most".into())
        });
    }
}

fn keys(installation: &Installation, table: &Table) {
    let run = |words: &str| process::run(&mut installation.command(words));
    let name = format!("made-in-{}", installation.run);
    let create = || run(&format!("keys create site --name {name}")).prints("\n", 1);
    table.time("`keys create`", FEW, |_| create());
    table.time("`keys list`", FEW, |_| run("keys list").prints(&name, 1));
    table.time("`keys revoke`", FEW, |_| {
        create();
        let keys = run("keys list").printed;
        let id = keys.lines().find(|line| line.contains(&name)).and_then(|line| line.split(' ').next());
        run(&format!("keys revoke {}", id.unwrap())).sample
    });
}
