//! The console's pages and forms, with 1,000 feeds and 1,000 hidden articles.

use newsvane_feeds::test_site::Site as Web;
use serde_json::{Value, json};

use super::reader::{erase, subscribe_to_many};
use super::routes::declare_experiment;
use super::session::Session;
use crate::data::{EXPERIMENT, HEAVY_READER, World, article_id, reader_id};
use crate::installation::Installation;
use crate::report::Table;
use crate::timing::{FEW, ONCE, SOME, wait_until};

const HIDDEN: u64 = 1000;

pub fn run(installation: &Installation) {
    let (server, size, web) = (installation.server(), installation.world.size, Web::start());
    let session = Session::of(server, &format!("editor-{}", installation.run));
    let curate_oldest = |curation: Value| {
        for number in size.live_articles().take(size.scaled(HIDDEN) as usize) {
            server.ok(&format!("PUT /v1/articles/{}/curation", article_id(number)), curation.clone());
        }
    };
    declare_experiment(server);
    subscribe_to_many(&session, &web);
    curate_oldest(json!({"hidden": true}));

    let table = installation.table("The console's pages");
    pages(&session, &installation.world, &table);
    forms(installation, &session, &table);
    curate_oldest(json!({}));
    erase(&session);
}

fn pages(session: &Session, world: &World, table: &Table) {
    let experiment = format!("/console/experiments?name={EXPERIMENT}");
    for (path, text) in [(&*experiment, "id=\"arms\""), ("/console/ranker", "class=\"signals\"")] {
        table.time(&format!("`{path}`, until its figures are worked out"), ONCE, |_| {
            wait_until(|| session.get(path).text().contains(text))
        });
        table.time(&format!("`{path}`"), SOME, |_| session.get(path).holds(text, 1));
    }
    let pages = [
        ("/console?period=day", "id=\"totals\"", 1),
        ("/console?period=month", "id=\"totals\"", 1),
        ("/console/curation", "class=\"decided\"", 20),
        ("/console/feeds", "/unfetched/", 20),
    ];
    for (path, text, count) in pages {
        table.time(&format!("`{path}`"), SOME, |_| session.get(path).holds(text, count));
    }
    let list =
        |reader: &str| session.get(&format!("/console/lists?reader={reader}")).holds("class=\"place\"", 10);
    table.time("`/console/lists`, a different reader each time", SOME, |k| list(&world.regular(k)));
    table.time("`/console/lists`, for the heavy reader", SOME, |_| list(&reader_id(HEAVY_READER)));
}

fn forms(installation: &Installation, session: &Session, table: &Table) {
    let article = article_id(installation.world.size.articles() - 1);
    let curate = |action: &str| {
        let fields = format!("action={action}&article={article}");
        session.post("/console/curation", &fields).leads_to("/console/curation")
    };
    table.time("`POST /console/curation`", SOME, |_| {
        let sample = curate("pin");
        curate("unpin");
        sample
    });
    let mut stops = Vec::new();
    table.time("`POST /console/experiments`", FEW, |k| {
        let fields = format!("name=form-{}-{k}&control=blend&challenger=trending", installation.run);
        let started = session.post("/console/experiments", &fields).leads_to("/console/experiments");
        stops.push(session.post("/console/experiments/stop", &fields).leads_to("/console/experiments"));
        started
    });
    table.row("`POST /console/experiments/stop`", || stops);
}
