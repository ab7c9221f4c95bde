//! Steady traffic to an empty store, to show that memory levels off.

use std::time::{Duration, Instant};

use newsvane_records::Timestamp;
use serde_json::json;

use super::lists::list;
use super::traffic::send_events;
use crate::data::{Stream, article_id, reader_id, zipf};
use crate::installation::Installation;
use crate::report::{grouped, megabytes};
use crate::site::Site;
use crate::store::Store;
use crate::timing::paced;

/// The default windows would take longer than the soak to fill.
const SETTINGS: &str = "live = { min_articles = 0, max_articles = 1000 }
    readers = { max_cached = 5000, max_contacts = 100000 }
    storage.snapshot_seconds = 60";
/// A round is an article, 100 reads and two lists.
const ROUNDS_A_SECOND: f64 = 20.0;
const RECENT_ARTICLES: u64 = 1000;
/// So that the keenest reader has something left to be offered.
const FIRST_ARTICLES: u64 = 200;
const READERS: u64 = 1_000_000;

pub fn run(installation: &Installation) {
    let (world, site) = (&installation.world, Site::with_settings(SETTINGS));
    let store = Store::new(installation.database, installation.scratch("soak"));
    let (server, random) = (store.serve(&site), &mut Stream::Request.of(0));
    // Numbered past the log's articles, so that each is new when it comes.
    let first = world.size.articles();
    server.put_articles((0..=FIRST_ARTICLES).map(|k| world.article(first + k)).collect());
    let mut rounds = FIRST_ARTICLES;
    let mut round = |_: u64| {
        rounds += 1;
        server.put_articles(json!([world.article(first + rounds)]));
        // The keenest reader keeps leaving and the rest move up, so histories do not lengthen as the run goes on.
        let reader = |random: &mut _| reader_id(rounds / 10 + zipf(random, READERS));
        let now = Timestamp::now().millis();
        let reads = Vec::from_iter((0..100).map(|k| {
            let article = article_id(first + rounds - zipf(random, RECENT_ARTICLES.min(rounds)));
            json!({"reader": reader(random), "article": article, "time": now - k})
        }));
        let sample = send_events(&server, &reads);
        (0..2).for_each(|_| drop(list(&server, &reader(random))));
        sample
    };
    let table =
        installation.table("Soak: batches of 100 reads, at 2,000 reads, 20 articles and 40 lists a second");
    let step = Duration::from_millis(world.size.scaled(60_000));
    for steps in 1..=10 {
        table.row(&format!("Up to {:?}", step * steps), || {
            let began = Instant::now();
            let mut samples = paced(ROUNDS_A_SECOND, || began.elapsed() < step, &mut round);
            let [events, readers, articles] = ["events_total", "readers_in_memory", "articles_in_memory"]
                .map(|name| grouped(server.metric(name)));
            let memory = megabytes(server.metric("resident_bytes"));
            samples.last_mut().unwrap().note = format!(
                "{memory} now, with {readers} readers and {articles} articles, after {events} events"
            );
            samples
        });
    }
}
