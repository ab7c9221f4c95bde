//! `stream` and `tracking`.

use std::num::NonZeroUsize;

use newsvane_engine::Method;
use newsvane_evaluate::{Log, Plan, Protocol};
use newsvane_records::Kind;

use crate::made_up::{articles, builder, event, hour, id, labelled_wire};
use crate::{experiment, figures, number, plan, refusal};

/// Each reader has read the stories named, and wants those that `wants` says.
fn judged(readers: &[(&str, usize)], wants: impl Fn(usize, usize) -> bool) -> Log {
    let reads: Vec<_> =
        readers.iter().map(|&(reader, story)| event(reader, story, Kind::Read, story, None)).collect();
    let mut log = builder(articles(300), &reads);
    for &(reader, read) in readers {
        (0..300)
            .filter(|&story| wants(read, story))
            .for_each(|story| log.add_judgement(id(reader), id(story)));
    }
    log.finish()
}

#[test]
fn stream_picks_three_from_each_hundred_and_never_what_the_reader_found() {
    let log = judged(&[("a", 99)], |_, story| story % 2 == 1);
    let newest = &figures(experiment(&log, &plan(Protocol::Stream, &[Method::Newest])))["newest"];
    // The picks are 98 97 96, 199 198 197 and 299 298 297, from 149 relevant stories.
    assert_eq!(newest["precision"], 0.5556);
    assert_eq!(newest["recall"], 0.0336);
    assert_eq!(newest["t11su"], 0.3468);
}

#[test]
fn readers_score_together_as_they_do_alone() {
    let readers = [("a", 0), ("b", 1), ("c", 2), ("d", 3), ("e", 4), ("f", 5)];
    for method in [Method::Mtt, Method::MttStatic, Method::Rocchio, Method::Trending] {
        let plan = Plan {
            from: Some(hour(10)),
            count: NonZeroUsize::new(50),
            ..plan(Protocol::Tracking, &[method])
        };
        let precision = |readers: &[_]| {
            let log = judged(readers, |read, story| story % 6 == read && story % 5 < 3);
            number(&figures(experiment(&log, &plan))[method.to_string()]["precision_at_50"])
        };
        let alone = readers.chunks(1).map(precision).sum::<f64>() / 6.0;
        assert!((precision(&readers) - alone).abs() < 1e-3, "{method}");
    }
}

#[test]
fn tracking_follows_topics_over_the_whole_period_and_month_by_month() {
    let plan =
        Plan { follow: vec![id(0), id(1)], ..plan(Protocol::Tracking, &[Method::Mtt, Method::Newest]) };
    let figures = figures(experiment(&labelled_wire(1000), &plan));
    let mtt = &figures["mtt"];
    // Every run of nine or ten stories holds a wanted one. After the starting reads, 328 are wanted.
    assert_eq!(mtt["precision_at_100"], 1.0);
    assert_eq!(mtt["recall_at_100"], 0.3049);
    assert_eq!(mtt["monthly_precision_at_10_in_2027_02"], 1.0);
    assert!(number(&mtt["precision_at_400"]) < 0.83 && mtt.get("precision_at_1000").is_none());
    assert!(number(&figures["newest"]["precision_at_100"]) < 0.5);
    assert!(number(&mtt["lead_low"]) > 0.0 && mtt["n"] == 1, "one reader still has intervals");
}

#[test]
fn a_long_list_does_not_push_out_the_starting_reads() {
    let mut plan = Plan {
        follow: vec![id(0)],
        count: NonZeroUsize::new(50),
        ..plan(Protocol::Tracking, &[Method::MttStatic])
    };
    plan.settings.set("readers.history", "10").unwrap();
    assert_eq!(figures(experiment(&labelled_wire(400), &plan))["mtt-static"]["precision_at_50"], 1.0);
}

#[test]
fn topic_labels_make_simulated_readers() {
    let log = labelled_wire(300);
    let mtt = &figures(experiment(&log, &Plan { methods: vec![Method::Mtt], ..Plan::default() }))["mtt"];
    assert!(number(&mtt["n"]) > 3.0 && number(&mtt["precision"]) == 1.0, "{mtt}");

    let tracking = plan(Protocol::Tracking, &[]);
    assert!(refusal(&log, &Plan { follow: vec![id("gossip")], ..tracking.clone() }).contains("gossip"));
    assert!(refusal(&log, &Plan { count: NonZeroUsize::new(200), ..tracking }).contains("too few"));
}
