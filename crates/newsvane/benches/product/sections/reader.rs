//! The reader's pages and forms.

use newsvane_feeds::test_site::Site as Web;

use super::feeds;
use super::lists::recent_article;
use super::session::Session;
use crate::data::{HEAVY_READER, LONG_ARTICLE, World, reader_id};
use crate::installation::Installation;
use crate::process::peak_memory;
use crate::report::Table;
use crate::site::{KEY, Server, encoded};
use crate::timing::{FEW, ONCE, SOME, Sample, wait_until};

const STORY: &str = "class=\"headline\"";
const SAVED: u64 = 20;
const FEEDS: usize = 1000;

pub fn run(installation: &Installation) {
    let (server, world) = (installation.server(), &installation.world);
    let session = Session::of(server, &reader_id(0));
    let table = installation.table("The reader's pages");
    // First, so that the index is not being built behind the other timings.
    search(server, &session, world, &table);
    pages(&session, world, &table);
    let heavy = Session::of(server, &reader_id(HEAVY_READER));
    for (path, text) in
        [("/", STORY), ("/history", STORY), ("/interests", "<meter"), ("/settings/data", "\"article\"")]
    {
        table.time(&format!("`{path}`, for the heavy reader"), SOME, |_| heavy.get(path).holds(text, 1));
    }
    forms(server, &session, world, &table);
    subscriptions(installation, &table);
}

fn search(server: &Server, session: &Session, world: &World, table: &Table) {
    let (english, chinese) = (world.vocabulary(1), world.vocabulary(0));
    let find = |words: &str| session.get(&format!("/search?q={}", encoded(words)));
    table.time("The first search, with any wait for the index", ONCE, |_| {
        let sample = wait_until(|| find(english.word(0)).text().contains(STORY));
        Sample { memory: peak_memory(server.process_id()), ..sample }
    });
    let common = format!("{} {}", english.word(0), english.word(1));
    table.time("`/search`, two of the commonest words", SOME, |_| find(&common).holds(STORY, 20));
    table.time("`/search`, a rarer word", SOME, |_| find(english.topic_word(1, 200)).holds(STORY, 1));
    table.time("`/search`, a common Chinese word", SOME, |_| find(chinese.word(0)).holds(STORY, 20));
}

fn pages(session: &Session, world: &World, table: &Table) {
    for k in 0..SAVED {
        session.post("/react", &format!("action=save&article={}", recent_article(world, k))).has_status(204);
    }
    let pages = [
        ("/", STORY, 17),
        ("/trending", STORY, 20),
        ("/latest", STORY, 20),
        ("/latest?category=science", STORY, 20),
        ("/topics", "class=\"topic ", 10),
        ("/interests", "<meter", 1),
        ("/history", STORY, 20),
        ("/saved", STORY, SAVED as usize),
        ("/welcome", "name=\"subject\"", 1),
        ("/settings", "/settings/atom", 1),
        ("/settings/data", "\"article\"", 20),
        ("/sign-in", "name=\"key\"", 1),
        ("/assets/reader.css", ".story", 1),
    ];
    for (path, text, count) in pages {
        table.time(&format!("`{path}`"), SOME, |_| session.get(path).holds(text, count));
    }
    table.time("`/`, the second page", SOME, |_| {
        session.get(&session.link("/", "rel=\"next\" href=\"")).holds(STORY, 17)
    });
    let article = |id: &str| session.get(&format!("/article?id={id}"));
    table.time("`/article`", SOME, |k| article(&recent_article(world, k)).holds(STORY, 4));
    table.time("`/article`, of 1 MB", SOME, |_| article(LONG_ARTICLE).holds("<p>", 1000));
    table.time("`POST /settings/atom`", FEW, |_| {
        session.post("/settings/atom", "on=true").leads_to("/settings")
    });
    table.time("`/for-you.atom`", SOME, |_| {
        let query = session.link("/settings", "/for-you.atom");
        session.get(&format!("/for-you.atom{query}")).holds("<entry>", 30)
    });
}

fn forms(server: &Server, session: &Session, world: &World, table: &Table) {
    let react = |action: &str, k: u64| {
        session
            .post("/react", &format!("action={action}&article={}", recent_article(world, k)))
            .has_status(204)
    };
    table.time("`POST /react`, a read", SOME, |k| react("read", k));
    table.time("`POST /react`, taking a like back", SOME, |k| {
        react("like", k);
        react("unlike", k)
    });
    table.time("`POST /shown`, 10 articles", SOME, |k| {
        let articles = (k..k + 10).map(|k| format!("article={}&", recent_article(world, k)));
        session.post("/shown", &String::from_iter(articles)).has_status(204)
    });
    table.time("`POST /interests`", SOME, |_| {
        let subject = world.vocabulary(1).topic_word(1, 0);
        let change = |action: &str| {
            session.post("/interests", &format!("action={action}&typed={subject}")).leads_to("/")
        };
        let sample = change("follow");
        change("unfollow");
        sample
    });
    table.time("`POST /settings`, an invitation", SOME, |_| {
        session.post("/settings", "reader=guest&days=1").holds("/sign-in?key=", 1)
    });
    table.time("`POST /appearance`", SOME, |_| session.post("/appearance", "theme=dark").leads_to("/"));
    table.time("`POST /sign-in`", SOME, |k| {
        server.time_text("POST /sign-in", &format!("key={KEY}&reader={}", world.regular(k))).leads_to("/")
    });
    table.time("`POST /sign-out`", FEW, |k| {
        Session::of(server, &world.regular(k)).post("/sign-out", "").leads_to("/sign-in")
    });
}

fn subscriptions(installation: &Installation, table: &Table) {
    let web = Web::start();
    let session = Session::of(installation.server(), &format!("collector-{}", installation.run));
    table.time("`POST /feeds`, adding one", FEW, |k| {
        let address = feeds::publish(&web, &installation.world, k);
        session.post("/feeds", &format!("action=add&address={}", encoded(&address))).leads_to("/")
    });
    table.time("`POST /feeds/opml`, 1,000 feeds", ONCE, |_| subscribe_to_many(&session, &web));
    table.time("`/feeds`", SOME, |_| session.get("/feeds").holds("class=\"feed\"", FEEDS));
    table.time("`/feeds/opml`", SOME, |_| session.get("/feeds/opml").holds("xmlUrl", FEEDS));
    table.time("`POST /settings/data`, erasing that reader", ONCE, |_| erase(&session));
}

/// Uploads a list of 1,000 feeds, which are never fetched.
pub fn subscribe_to_many(session: &Session, web: &Web) -> Sample {
    let file = feeds::opml((0..FEEDS).map(|feed| web.address(&format!("/unfetched/{feed}")).into()));
    let part = |(name, value): (&str, &str)| {
        format!("--part\r\nContent-Disposition: form-data; name=\"{name}\"\r\n\r\n{value}\r\n")
    };
    let form =
        [("csrf", &*session.csrf), ("back", "/feeds"), ("file", &file)].map(part).concat() + "--part--\r\n";
    let client = session.client.with_header("content-type", "multipart/form-data; boundary=part");
    client.time_text("POST /feeds/opml", &form).leads_to(&format!("/feeds?imported={FEEDS}&skipped=0"))
}

pub fn erase(session: &Session) -> Sample {
    session.post("/settings/data", "").leads_to("/sign-in")
}
