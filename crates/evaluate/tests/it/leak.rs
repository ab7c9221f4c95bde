//! No answer may depend on what happens after it is given.

use newsvane_engine::Method;
use newsvane_evaluate::{Frozen, Plan, Protocol};
use newsvane_records::{Event, Kind};
use serde_json::Value;

use crate::made_up::{articles, builder, event, hour, visits};
use crate::{answers, cases, json_lines, plan};

const TURN: usize = 70;
const END: usize = 80;

/// The lists that `plan` gives before the turn, and those from the turn on.
fn lists(plan: &Plan, future: Vec<Event>, future_title: Option<&str>) -> (Vec<Value>, Vec<Value>) {
    let mut articles = articles(END);
    if let Some(title) = future_title {
        articles[TURN..].iter_mut().for_each(|article| article.title = Some(title.into()));
    }
    let log = builder(articles, &[visits(0..TURN, 1), future].concat()).finish();
    let turn = hour(TURN).to_string();
    let before = cases(&log, plan).iter().filter(|case| case["time"].as_str() < Some(&turn)).count();
    let mut lists = json_lines(&answers(&log, plan));
    let after = lists.split_off(before);
    (lists, after)
}

#[test]
fn changing_the_future_changes_no_earlier_answer() {
    for protocol in [Protocol::NextRead, Protocol::ShownList] {
        for method in Method::ALL {
            let plan = Plan { from: Some(hour(50)), ..plan(protocol, &[method]) };
            let (before, after) = lists(&plan, visits(TURN..END, 2), None);
            let (other_before, other_after) =
                lists(&plan, visits(TURN..END, 3), Some("harbour election violin"));
            assert!(before.iter().any(|list| list["articles"][0].is_string()), "{method} gave no lists");
            assert_eq!(before, other_before, "{method} saw the future under {protocol}");
            assert!(
                after != other_after || method == Method::Newest,
                "the futures should matter to {method}"
            );
        }
    }
}

#[test]
fn a_list_is_ranked_without_knowing_what_was_read_from_it() {
    for method in Method::ALL {
        let ranking = |read| {
            let shown = (60..66).map(|article| event("reader 1", article, Kind::Shown, TURN, Some("last")));
            let future = shown.chain([event("reader 1", read, Kind::Read, TURN, Some("last"))]).collect();
            lists(&Plan { from: Some(hour(TURN)), ..plan(Protocol::ShownList, &[method]) }, future, None).1
        };
        assert_eq!(ranking(60), ranking(65), "{method}");
    }
}

#[test]
fn a_frozen_engine_hears_nothing_after_the_split() {
    let last_list = |frozen, crowd_reads| {
        let crowd =
            (0..30).map(|visitor| event(&format!("visitor {visitor}"), crowd_reads, Kind::Read, TURN, None));
        let future = crowd.chain([event("latecomer", 3, Kind::Read, TURN + 1, None)]).collect();
        let plan = Plan { from: Some(hour(TURN)), frozen, ..plan(Protocol::NextRead, &[Method::Trending]) };
        lists(&plan, future, None).1.pop()
    };
    assert_eq!(last_list(Some(Frozen::Everything), 61), last_list(Some(Frozen::Everything), 62));
    assert_ne!(last_list(Some(Frozen::Models), 61), last_list(Some(Frozen::Models), 62));
    assert_ne!(last_list(None, 61), last_list(None, 62));
}
