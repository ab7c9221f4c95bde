use newsvane_feeds::test_site::Site as Web;
use newsvane_records::Id;
use newsvane_testbed::with_postgres;

use super::*;
use crate::site::{eventually, text};
use crate::succeeds;

with_postgres!(
    an_erasure_on_one_node_holds_on_all_and_leaves_no_row,
    tokens_are_issued_and_refused_while_the_database_is_away
);

/// Every row of every table, with any bytes in hexadecimal.
fn dump(url: &str) -> String {
    let rows = "query_to_xml(format('SELECT t::text FROM newsvane.%I t', tablename), false, false, '')::text";
    Postgres::sql(url, &format!("SELECT string_agg({rows}, '') FROM pg_tables WHERE schemaname = 'newsvane'"))
}

fn an_erasure_on_one_node_holds_on_all_and_leaves_no_row() {
    let (web, url, site) = (Web::start(), new_database(), Site::with_settings(SETTINGS));
    let item = "<item><link>https://post.example/SECRET</link><title>Quixley</title></item>";
    let feed = web.serve("/rss?token=SECRET", format!("<rss><channel>{item}</channel></rss>"));
    succeeds(&mut command(&site, &url, &format!("feeds add {feed} --reader annabelle")));
    let [fitting, other] = [(); 2].map(|()| Node::start(&url));
    fitting.put_articles(articles(6));
    for article in ["https://post.example/SECRET", "a0", "a1"] {
        fitting.read("annabelle", article);
    }
    let token = fitting.ok("POST /v1/tokens", json!({"reader": "annabelle"}));
    let left = || {
        let (rows, hash) = (dump(&url), "annabelle".parse::<Id>().unwrap().fingerprint());
        let hex = |text: &str| String::from_iter(text.bytes().map(|byte| format!("{byte:02x}")));
        let secrets = ["SECRET", "Quixley", "annabelle", &hash.to_string(), &hash.cast_signed().to_string()];
        secrets.map(|secret| rows.contains(secret) || rows.contains(&hex(secret)))
    };
    assert_eq!(left(), [true; 5]);

    other.delete("/v1/readers/annabelle");
    assert_eq!(left(), [false; 5]);
    assert_eq!(
        fitting.with_key(text(&token["token"])).status("POST /v1/events", json!([{"article": "a2"}])),
        401
    );
    for node in [fitting, other] {
        eventually(|| node.metric("replaying") == 0);
        assert_eq!(node.recommend(json!({"reader": "annabelle"})).len(), 6);
        node.server.stop();
    }
    assert_eq!(left(), [false; 5]);
}

fn tokens_are_issued_and_refused_while_the_database_is_away() {
    let database = Postgres::start();
    let node = Node::start(&database.url());
    let token = || text(&node.ok("POST /v1/tokens", json!({"reader": "ann"}))["token"]).to_owned();
    let old = token();
    node.delete("/v1/readers/ann");
    database.crash();
    eventually(|| node.metric("degraded") == 1);
    let sign_in = |token| node.status(&format!("GET /sign-in?key={token}"), Value::Null);
    assert_eq!([old, token()].map(sign_in), [403, 303]);
}
