//! `next-read`, `shown-list` and `last-five`.

use std::num::NonZeroUsize;

use newsvane_engine::Method;
use newsvane_evaluate::{Frozen, Plan, Protocol, Variation};
use newsvane_records::Kind::{Read, Shown};
use serde_json::json;

use crate::made_up::{articles, builder, event, hour, id, site, visits};
use crate::{answers, cases, experiment, figures, json_lines, number, plan, refusal};

fn from_the_start(protocol: Protocol, method: Method) -> Plan {
    Plan { from: Some(hour(0)), ..plan(protocol, &[method]) }
}

#[test]
fn next_read_scores_each_first_time_read_against_the_list_before_it() {
    // Lists of two from `newest`: a is offered 3 2, then 2 1, and b is offered 3 2.
    let reads = [("a", 3, 4), ("a", 1, 5), ("a", 3, 6), ("b", 1, 7)];
    let log =
        builder(articles(4), &reads.map(|(reader, article, at)| event(reader, article, Read, at, None)))
            .finish();
    let plan = Plan { count: NonZeroUsize::new(2), ..from_the_start(Protocol::NextRead, Method::Newest) };
    let newest = &figures(experiment(&log, &plan))["newest"];
    assert_eq!(newest["n"], 3);
    assert_eq!(newest["hit_at_2"], 0.6667);
    assert_eq!(newest["mrr_at_2"], 0.5);
    assert_eq!(newest["hit_without_first_reads_at_2"], 0.0);
    assert_eq!(newest["hit_at_2_history_from_0"], 0.5);
    assert_eq!(newest["hit_at_2_history_from_1"], 1.0);
    assert_eq!(newest["coverage"], 0.75);
    // The newer of each two is 1, 3 and 4 hours old, and the older 2, 4 and 5.
    assert_eq!(newest["age_hours"], 3.1667);
}

#[test]
fn an_article_is_unknown_until_it_is_published_or_named() {
    let reads =
        [event("a", 5, Read, 1, None), event("b", "undated", Read, 2, None), event("c", 0, Read, 3, None)];
    let log = builder(articles(9), &reads).finish();
    let lists = json_lines(&answers(&log, &from_the_start(Protocol::NextRead, Method::Newest)));
    let sorted = |case: usize| {
        let mut ids: Vec<String> = serde_json::from_value(lists[case]["articles"].clone()).unwrap();
        ids.sort();
        ids.join(" ")
    };
    assert_eq!([0, 1, 2].map(sorted), ["0 1", "0 1 2 5", "0 1 2 3 5 undated"]);
}

#[test]
fn a_frozen_method_is_still_kept_from_offering_what_was_just_read() {
    let log = builder(articles(3), &[event("a", 2, Read, 5, None), event("a", 1, Read, 6, None)]).finish();
    let plan =
        Plan { frozen: Some(Frozen::Everything), ..from_the_start(Protocol::NextRead, Method::Newest) };
    assert_eq!(json_lines(&answers(&log, &plan))[1]["articles"], json!(["1", "0"]));
}

#[test]
fn readers_who_have_left_the_engines_memory_are_loaded_again() {
    let (log, mut plan) = (site(), plan(Protocol::ShownList, &[Method::Mtt]));
    // Lower places are ties, broken by the crowd's counts, which do depend on who is in memory.
    let tops = |plan: &Plan| -> Vec<_> {
        json_lines(&answers(&log, plan)).iter().map(|list| list["articles"][0].clone()).collect()
    };
    let with_room = tops(&plan);
    plan.settings.set("readers.max_cached", "4").unwrap();
    assert_eq!(with_room, tops(&plan));
}

#[test]
fn a_read_is_joined_to_its_list_even_when_it_comes_later() {
    let mut events = Vec::new();
    for article in 0..4 {
        // Two lists at one instant, interleaved, and one that nobody read from.
        events.extend(["a", "b", "c"].map(|reader| event(reader, article, Shown, 5, Some("front page"))));
    }
    events.extend([event("a", 3, Read, 6, Some("front page")), event("b", 1, Read, 5, Some("front page"))]);
    events.push(event("c", 2, Read, 6, None));
    let log = builder(articles(4), &events).finish();
    let newest = &figures(experiment(&log, &from_the_start(Protocol::ShownList, Method::Newest)))["newest"];
    // The order is 3 2 1 0, so a's read is first and b's is third.
    assert_eq!((&newest["n"], &newest["auc"], &newest["mrr"]), (&json!(2), &json!(0.6667), &json!(0.6667)));
    assert_eq!(newest["ndcg_at_5"], 0.75);
}

#[test]
fn the_order_and_the_repeats_of_a_file_make_no_difference() {
    let events = visits(0..40, 1);
    let by_hour: Vec<_> = events.chunk_by(|a, b| a.time == b.time).rev().flatten().cloned().collect();
    let plan = plan(Protocol::ShownList, &[Method::Trending]);
    let scored = |events: &[_]| figures(experiment(&builder(articles(40), events).finish(), &plan));
    assert_eq!(scored(&events), scored(&[by_hour, events.clone()].concat()));
}

#[test]
fn the_split_is_the_given_one_or_the_official_one_or_the_last_quarter() {
    let reads: Vec<_> = (0..20).map(|at| event("a", at, Read, at, None)).collect();
    let first_case = |official: Option<usize>, from: Option<usize>| {
        let mut log = builder(articles(20), &reads);
        official.into_iter().for_each(|at| log.set_official_split(hour(at)));
        cases(&log.finish(), &Plan { from: from.map(hour), ..Plan::default() })[0]["time"].clone()
    };
    assert_eq!(first_case(None, None), json!(hour(15)));
    assert_eq!(first_case(Some(8), None), json!(hour(8)));
    assert_eq!(first_case(Some(8), Some(3)), json!(hour(3)));
}

#[test]
fn last_five_hides_five_reads_of_each_reader_who_has_ten() {
    let reads = |reader, count| (0..count).map(move |at| event(reader, at, Read, at, None));
    let mut articles = articles(12);
    articles[8].expires = Some(hour(9));
    let log = builder(articles, &reads("keen", 12).chain(reads("casual", 9)).collect::<Vec<_>>()).finish();
    let plan = plan(Protocol::LastFive, &[Method::Newest]);
    let cases = cases(&log, &plan);
    assert_eq!((cases.len(), &cases[0]["history"]), (1, &json!(["0", "1", "2", "3", "4", "5", "6"])));
    let newest = &figures(experiment(&log, &plan))["newest"];
    assert_eq!((&newest["precision_at_10"], &newest["recall_at_10"]), (&json!(0.5), &json!(1.0)));
    assert_eq!(newest["precision_at_20"], 0.25);
}

#[test]
fn a_method_that_knows_the_readers_leads_clearly() {
    let figures = figures(experiment(&site(), &plan(Protocol::ShownList, &[Method::Newest, Method::Mtt])));
    assert!(number(&figures["mtt"]["auc"]) > 0.85 && number(&figures["newest"]["auc"]) < 0.65, "{figures}");
    assert!(number(&figures["mtt"]["lead_low"]) > 0.0 && number(&figures["newest"]["lead_high"]) < 0.0);
}

#[test]
fn each_point_of_a_sweep_scores_as_it_would_alone() {
    let (log, mut alone) = (site(), plan(Protocol::NextRead, &[Method::Mtt]));
    let variations = Variation::grid(&["mtt.t_min=0.05,0.99".parse().unwrap()]);
    let swept = figures(experiment(&log, &Plan { variations, ..alone.clone() }));
    alone.settings.set("mtt.t_min", "0.99").unwrap();
    let mrr = &swept["mtt mtt.t_min=0.99"]["mrr_at_10"];
    assert_eq!(mrr, &figures(experiment(&log, &alone))["mtt"]["mrr_at_10"]);
    assert_ne!(mrr, &swept["mtt mtt.t_min=0.05"]["mrr_at_10"]);
}

#[test]
fn a_plan_that_cannot_work_is_refused_with_the_reason() {
    let log = builder(articles(3), &[event("a", 1, Read, 2, None), event("a", 2, Read, 3, None)]).finish();
    let under = |protocol| plan(protocol, &[]);
    let unknown_setting = Variation::grid(&["lda.nonsense=1".parse().unwrap()]);
    for (plan, reason) in [
        (under(Protocol::ShownList), "no shown events"),
        (under(Protocol::Stream), "no relevance judgements"),
        (under(Protocol::LastFive), "between 10 and 500"),
        (Plan { from: Some(hour(4)), ..Plan::default() }, "before the split"),
        (Plan { most_reads: Some(1), ..Plan::default() }, "--most-reads"),
        (Plan { case_study: Some(id("a")), ..Plan::default() }, "--reader has no meaning under next-read"),
        (Plan { variations: unknown_setting, ..Plan::default() }, "nonsense"),
    ] {
        assert!(refusal(&log, &plan).contains(reason), "{}", refusal(&log, &plan));
    }
    assert!(refusal(&builder(Vec::new(), &[]).finish(), &Plan::default()).contains("no reads"));
}

#[test]
fn own_feeds_gives_each_reader_choices_among_their_own_copies() {
    let read = |reader, n: usize| event(reader, n, Read, 20 + n, None);
    let reads = Vec::from_iter(
        (0..12)
            .flat_map(|n| [read("a", n), event("b", 11 - n, Read, 20 + n, None)])
            .chain([read("passer-by", 3)]),
    );
    let plan = from_the_start(Protocol::OwnFeeds, Method::Trending);
    let cases = cases(&plan.prepare(builder(articles(12), &reads).finish()), &plan);
    let shown_to = |reader: &str| {
        let own = cases.iter().filter(|case| case["reader"] == reader);
        Vec::from_iter(own.flat_map(|case| case["shown"].as_array().unwrap()))
    };
    assert!(shown_to("a").len() >= 5 && shown_to("passer-by").is_empty());
    assert!(shown_to("a").iter().all(|article| !shown_to("b").contains(article)));
}
