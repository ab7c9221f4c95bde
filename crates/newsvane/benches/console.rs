//! Times the console's pages over loopback, on a large made-up site with a test running.
#![allow(clippy::unwrap_used, reason = "a failure ends the measurement")]

#[allow(dead_code, reason = "the tests use the rest")]
#[path = "../tests/it/site.rs"]
mod site;

use std::fmt::Write;
use std::process::Command;
use std::thread;
use std::time::{Duration, Instant};

use newsvane_feeds::test_site::Site as Web;
use newsvane_records::Timestamp;
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;
use serde_json::json;
use site::{KEY, Site};

const ARTICLES: u32 = 100_000;
/// Each makes ten `shown` events and a `read`.
const LISTS: u32 = 200_000;
const READERS: u32 = 50_000;
const FEEDS_AND_HIDDEN: u32 = 1000;
const REQUESTS: usize = 100;
const PAGES: [&str; 6] =
    ["?period=month", "/experiments", "/ranker", "/lists?reader=READER", "/curation", "/feeds"];

fn main() {
    let (site, web) = (Site::with_settings("[feeds]\nallow_private_addresses = true"), Web::start());
    write_log(&site);
    let outline = |k| format!("<outline xmlUrl='{}'/>", web.address(&format!("/{k}")));
    let outlines = String::from_iter((0..FEEDS_AND_HIDDEN).map(outline));
    site.write("feeds.opml", &format!("<opml><body>{outlines}</body></opml>"));
    succeeds(&mut site.command("import log.d"));
    succeeds(&mut site.command("import feeds.opml --format opml"));
    let server = site.serve();
    server.ok("POST /v1/experiments", json!({"name": "trial", "arms": [{"name": "a"}, {"name": "b"}]}));
    for id in 0..FEEDS_AND_HIDDEN {
        server.ok(&format!("PUT /v1/articles/{id}/curation"), json!({"hidden": true}));
    }
    let unfollowing = ureq::Agent::config_builder().max_redirects(0).proxy(None).build().new_agent();
    let signed_in = unfollowing.get(format!("{}/sign-in?key={KEY}", server.base)).call().unwrap();
    let admin = server.with_header("cookie", signed_in.headers()["set-cookie"].to_str().unwrap());

    println!("{} events\n{:30} {:>9} {:>9}", server.metric("events_total"), "", "median", "95th");
    for page in PAGES {
        let mut times = Vec::from_iter((0..REQUESTS).map(|reader| {
            // Slowly enough for the limit on the rate of requests.
            thread::sleep(Duration::from_millis(20));
            let began = Instant::now();
            let html = admin.get(&format!("/console{}", page.replace("READER", &reader.to_string())));
            assert!(site::text(&html).contains("console.css"), "{html}");
            began.elapsed()
        }));
        times.sort();
        println!("/console{page:22} {:9.1?} {:9.1?}", times[REQUESTS / 2], times[REQUESTS * 95 / 100]);
    }
    let began = Instant::now();
    server.get("/v1/experiments/trial");
    println!("The A/B report, which the pages do not wait for: {:.1?}", began.elapsed());
}

/// Articles of the last 30 days, and events of the last 20 hours, which an experiment's report must all read.
fn write_log(site: &Site) {
    let (now, mut random) = (Timestamp::now(), Xoshiro256PlusPlus::seed_from_u64(1));
    let during = |hours: f64, k, of| now.plus_seconds(3600.0 * hours * (f64::from(k) / f64::from(of) - 1.0));
    let mut articles = String::from("id,title,published\n");
    for id in 0..ARTICLES {
        let words = (0..12).map(|_| format!("word{} ", 20_000f64.powf(random.random()) as u32));
        writeln!(articles, "{id},{},{}", String::from_iter(words), during(720.0, id, ARTICLES)).unwrap();
    }
    site.write("log.d/articles.csv", &articles);
    let mut events = String::from("reader,article,kind,time,list\n");
    for list in 0..LISTS {
        let (reader, time) = (random.random_range(0..READERS), during(20.0, list, LISTS));
        let (first, arm) = (ARTICLES - random.random_range(3000..6000), ["a", "b"][reader as usize % 2]);
        for (article, kind) in (first..first + 10).map(|id| (id, "shown")).chain([(first, "read")]) {
            writeln!(events, "{reader},{article},{kind},{time},{list:016x}.blend.trial.{arm}").unwrap();
        }
    }
    site.write("log.d/events.csv", &events);
}

fn newsvane() -> Command {
    Command::new(env!("CARGO_BIN_EXE_newsvane"))
}

fn succeeds(command: &mut Command) {
    assert!(command.status().unwrap().success(), "{command:?}");
}
