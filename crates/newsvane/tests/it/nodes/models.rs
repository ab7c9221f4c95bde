use newsvane_records::Timestamp;
use newsvane_testbed::with_postgres;

use super::*;
use crate::site::{array, eventually};

with_postgres!(
    one_node_fits_for_all_and_another_takes_over,
    a_new_node_starts_from_a_snapshot_and_catches_up
);

fn fits(node: &Node) -> bool {
    node.metric("fitting_node") == 1
}

fn one_node_fits_for_all_and_another_takes_over() {
    let url = new_database();
    let first = Node::start(&url);
    eventually(|| fits(&first));
    let others: [_; 2] = Node::start_together(&url);
    let topics = |node: &Node| array(&node.get("/v1/topics")["topics"]).to_vec();

    first.put_articles(articles(9));
    eventually(|| !topics(&first).is_empty() && others.iter().all(|node| topics(node) == topics(&first)));
    assert!(others.iter().all(|node| node.metric("fits_total") == 0 && !fits(node)));

    let before = topics(&first);
    drop(first);
    eventually(|| others.iter().any(fits));
    let [heir, other] = if fits(&others[0]) { [&others[0], &others[1]] } else { [&others[1], &others[0]] };
    other.put_articles(articles(40));
    eventually(|| heir.metric("fits_total") > 0 && topics(heir) != before && topics(other) == topics(heir));
    assert_eq!((other.metric("fits_total"), fits(other)), (0, false));
}

fn a_new_node_starts_from_a_snapshot_and_catches_up() {
    let url = new_database();
    let first = Node::start(&url);
    eventually(|| first.log().contains("saved a snapshot"));
    first.put_articles(articles(9));
    let now = Timestamp::now();
    for batch in 0..20 {
        let event =
            |k| json!({"reader": format!("r{batch}-{k}"), "article": format!("a{}", k % 9), "time": now});
        first.add_events((0..50).map(event).collect());
    }
    let second = Node::start(&url);
    assert_eq!(second.metric("events_total"), 1000);
    assert!(
        second.log().contains("loaded a snapshot") && !second.log().contains("replayed"),
        "{}",
        second.log()
    );
}
