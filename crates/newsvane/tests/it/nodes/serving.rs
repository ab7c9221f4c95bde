use newsvane_testbed::with_postgres;

use super::*;
use crate::site::{array, eventually, ids, text};

with_postgres!(
    what_a_reader_did_on_one_node_counts_at_once_on_the_next,
    a_reader_who_is_being_loaded_loses_nothing_that_comes_meanwhile,
    tokens_and_cursors_work_on_every_node,
    deletions_keys_and_erasure_reach_a_node_unasked,
    nodes_that_start_together_make_one_admin_key,
);

fn what_a_reader_did_on_one_node_counts_at_once_on_the_next() {
    let nodes: [_; 3] = Node::start_together(&new_database());
    nodes[0].put_articles(articles(30));
    let offered = |node: &Node| node.recommend(json!({"reader": "ann", "method": "newest", "count": 100}));
    for k in 0..15 {
        let (taker, giver, article) = (&nodes[k % 3], &nodes[(k + 1) % 3], format!("a{k}"));
        assert!(offered(giver).contains(&article));
        taker.read("ann", &article);
        assert!(!offered(giver).contains(&article), "{article} was offered after it was read");
    }
    assert_eq!(offered(&nodes[1]).len(), 15);
    nodes[0]
        .ok("PATCH /v1/readers/ann/preferences", json!({"mute": [["football", "cup", "goal", "league"]]}));
    assert_eq!(offered(&nodes[1]).len(), 10);
}

fn a_reader_who_is_being_loaded_loses_nothing_that_comes_meanwhile() {
    let url = new_database();
    let [taker, giver] = together(|| Node::with_settings(&url, "[readers]\nmax_cached = 4"));
    taker.put_articles(articles(60));
    let offered = || giver.recommend(json!({"reader": "ann", "method": "newest", "count": 100})).len();
    thread::scope(|scope| {
        let reading = scope.spawn(|| {
            for k in 0..60 {
                // These push her out of memory, so the other threads are loading her as she reads.
                taker.add_events((0..8).map(|other| json!({"reader": other, "article": "a0"})).collect());
                taker.read("ann", &format!("a{k}"));
                assert_eq!(offered(), 59 - k);
            }
        });
        let _: [_; 4] = together(|| {
            while !reading.is_finished() {
                offered();
            }
        });
    });
}

fn tokens_and_cursors_work_on_every_node() {
    let nodes: [_; 2] = Node::start_together(&new_database());
    nodes[0].put_articles(articles(30));
    let token = nodes[0].ok("POST /v1/tokens", json!({"reader": "ann"}));
    let (mut cursor, mut served) = (Value::Null, Vec::new());
    for node in nodes.iter().rev().cycle().take(5) {
        let page = node
            .with_key(text(&token["token"]))
            .ok("POST /v1/recommend", json!({"count": 7, "cursor": cursor}));
        served.extend(ids(&page));
        cursor = page["cursor"].clone();
    }
    assert_eq!(served.len(), 30);
    assert!((0..30).all(|k| served.contains(&format!("a{k}"))), "{served:?}");
}

fn deletions_keys_and_erasure_reach_a_node_unasked() {
    let [first, second] = Node::start_together(&new_database());
    // Nothing that is asked of the second node names a reader, so nothing prompts it to look.
    let newest = || second.recommend(json!({"method": "newest"}));
    first.put_articles(articles(3));
    first.read("ann", "a1");
    eventually(|| newest().len() == 3 && second.metric("readers_in_memory") == 1);
    assert_eq!(ids(&second.get("/v1/trending"))[0], "a1");

    let key = first.ok("POST /v1/keys", json!({"scope": "site"}));
    let status = || second.with_key(text(&key["secret"])).status("GET /v1/trending", Value::Null);
    eventually(|| status() == 200);
    first.delete(&format!("/v1/keys/{}", text(&key["id"])));
    first.delete("/v1/articles/a0");
    first.delete("/v1/readers/ann");
    eventually(|| status() == 401 && newest().len() == 2 && second.metric("readers_in_memory") == 0);
    assert_eq!(second.status("GET /v1/readers/ann", Value::Null), 404);
}

fn nodes_that_start_together_make_one_admin_key() {
    let url = new_database();
    let servers: [_; 3] = together(|| {
        let site = Site::new();
        site.start(&mut command(&site, &url, "serve"))
    });
    let printed = Vec::from_iter(servers.iter().flat_map(|server| server.printed.split_whitespace().last()));
    let [key] = printed[..] else { panic!("{} keys were made", printed.len()) };
    for server in &servers {
        assert_eq!(array(&server.with_key(key).get("/v1/keys")).len(), 1);
    }
}
