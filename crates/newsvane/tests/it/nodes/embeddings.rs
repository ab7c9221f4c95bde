use newsvane_testbed::with_postgres;

use super::*;
use crate::embeddings::{console_says, counts, site, titled};
use crate::site::eventually;

with_postgres!(one_node_embeds_for_all_and_another_model_waits_its_turn);

fn one_node_embeds_for_all_and_another_model_waits_its_turn() {
    let url = new_database();
    let start = |model: &str| {
        let site = site();
        let server =
            site.start(command(&site, &url, &format!("serve --model {model}")).env("NEWSVANE_API_KEY", KEY));
        Node { server, site }
    };
    let first = start("toy");
    first.put_articles(titled(&["ferry", "bridge"]));
    eventually(|| counts(&first) == "2 0 0");

    let [second, without] = ["other", "none"].map(start);
    without.put_articles(titled(&["tunnel"]));
    eventually(|| counts(&without) == "3 0 0");
    assert_eq!([&first, &second].map(|node| node.metric("embedded_texts_total")), [3, 0]);
    assert!(console_says(&second, "has another"));

    drop(first);
    eventually(|| second.metric("embedded_texts_total") == 3 && counts(&without) == "3 0 0");
    assert!(!console_says(&second, "has another"));
}
