//! Times the reader's pages over loopback, with 100,000 made-up articles in two scripts.
#![allow(clippy::unwrap_used, reason = "a failure ends the measurement")]

#[allow(dead_code, reason = "the tests use the rest")]
#[path = "../tests/it/site.rs"]
mod site;

use std::fmt::Write;
use std::process::Command;
use std::time::Instant;

use newsvane_records::Timestamp;
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;
use serde_json::Value;
use site::{KEY, Site, text};

const ARTICLES: u32 = 100_000;
const BODY_WORDS: usize = 100;
/// The reader who is timed has read one in ten of these, and so has each of the others.
const SHOWN: u32 = 5000;
const READERS: u32 = 20;
const REQUESTS: usize = 40;
/// Nearly every English article has `word1` and `word2`, and nearly every Chinese one has 丁.
const PAGES: &str = "/ /trending /latest /topics /interests /history /saved /feeds /welcome /settings \
    /article?id=99998 /search?q=word1+word2 /search?q=word9000 /search?q=%E4%B8%81";

fn main() {
    let site = Site::with_settings("[server]\npublic_rate = 100000");
    write_log(&site);
    succeeds(&mut site.command("import log.d"));
    let server = site.serve();
    let signed_in = server.send(&format!("GET /sign-in?key={KEY}&reader=0"), Value::Null);
    let reader = server.with_header("cookie", signed_in.headers["set-cookie"].to_str().unwrap());

    let began = Instant::now();
    while !text(&reader.get("/search?q=word1")).contains("headline") {}
    println!(
        "The search index was built in {:.1?}\n{:24} {:>9} {:>9}",
        began.elapsed(),
        "",
        "median",
        "95th"
    );
    for page in PAGES.split(' ') {
        let mut times = [(); REQUESTS].map(|()| {
            let began = Instant::now();
            assert!(text(&reader.get(page)).contains("reader.css"));
            began.elapsed()
        });
        times.sort();
        println!("{page:24} {:9.1?} {:9.1?}", times[REQUESTS / 2], times[REQUESTS * 95 / 100]);
    }
}

/// Thirty days of articles, of which every fifth is in Han characters.
fn write_log(site: &Site) {
    let (now, mut random) = (Timestamp::now(), Xoshiro256PlusPlus::seed_from_u64(1));
    let date = |id| now.plus_seconds(30.0 * 86_400.0 * (f64::from(id) / f64::from(ARTICLES) - 1.0));
    let mut articles = String::from("id,title,body,published\n");
    for id in 0..ARTICLES {
        let mut word = || match 20_000f64.powf(random.random()) as u32 {
            rank if id % 5 == 0 => String::from_iter([rank % 200, rank / 200].map(han)),
            rank => format!("word{rank} "),
        };
        let [title, body] = [10, BODY_WORDS].map(|words| String::from_iter((0..words).map(|_| word())));
        writeln!(articles, "{id},{title},{body},{}", date(id)).unwrap();
    }
    site.write("log.d/articles.csv", &articles);
    let mut events = String::from("reader,article,kind,time\n");
    for (id, reader) in
        (ARTICLES - SHOWN..ARTICLES).flat_map(|id| (0..READERS).map(move |reader| (id, reader)))
    {
        let kind = if random.random_bool(0.1) { "read" } else { "shown" };
        if reader == 0 || kind == "read" {
            writeln!(events, "{reader},{id},{kind},{}", date(id)).unwrap();
        }
    }
    site.write("log.d/events.csv", &events);
}

fn han(offset: u32) -> char {
    char::from_u32(u32::from('一') + offset).unwrap()
}

fn newsvane() -> Command {
    Command::new(env!("CARGO_BIN_EXE_newsvane"))
}

fn succeeds(command: &mut Command) {
    assert!(command.status().unwrap().success(), "{command:?}");
}
