//! Cases out, predictions in.

use newsvane_engine::Method;
use newsvane_evaluate::{Plan, Protocol};
use newsvane_records::Kind::{Read, Shown};
use serde_json::json;

use crate::made_up::{articles, builder, event, hour, site};
use crate::{answers, cases, experiment, figures, plan};

#[test]
fn a_methods_own_lists_score_the_same_when_they_come_back_as_predictions() {
    let log = site();
    for protocol in [Protocol::NextRead, Protocol::ShownList, Protocol::LastFive] {
        let plan = plan(protocol, &[Method::Mtt]);
        let mut experiment = experiment(&log, &plan);
        experiment.add_predictions("copy", &answers(&log, &plan)[..]).unwrap();
        let mut figures = figures(experiment);
        figures["mtt"].as_object_mut().unwrap().retain(|name, _| !name.starts_with("gathered"));
        assert_eq!(figures["mtt"], figures["copy"], "{protocol}");
        assert_eq!(figures["copy"]["lead"], 0.0);
    }
}

#[test]
fn predictions_must_answer_every_case_properly() {
    let list = |at| {
        [(0, Shown), (1, Shown), (1, Read)].map(|(article, kind)| event("a", article, kind, at, Some("l")))
    };
    let log = builder(articles(3), &[list(4), list(5)].concat()).finish();
    let plan = Plan { from: Some(hour(0)), ..plan(Protocol::ShownList, &[Method::Newest]) };
    assert_eq!(
        cases(&log, &plan)[1],
        json!({"case": 1, "reader": "a", "time": hour(5), "list": "l", "shown": ["0", "1"]})
    );

    let add = |name, second_line: &str| {
        let file = format!("\u{feff}{{\"case\": 0, \"articles\": [1, 0]}}\r\n{second_line}\r\n");
        experiment(&log, &plan).add_predictions(name, file.as_bytes()).map_err(|error| error.to_string())
    };
    let good = r#"{"case": 1, "articles": ["0", "1"]}"#;
    assert_eq!(add("mine", good), Ok(()));
    for number in ["1.0", "\"1\""] {
        assert_eq!(add("mine", &good.replacen('1', number, 1)), Ok(()), "{number}");
    }
    assert!(add("newest", good).unwrap_err().contains("already a contender"));
    for (second_line, problem) in [
        ("", "1 of 2 cases have no prediction"),
        (r#"{"case": 0, "articles": [0, 1]}"#, "line 2: case 0 was already answered"),
        (r#"{"case": 2, "articles": [0, 1]}"#, "line 2: there is no case 2"),
        (r#"{"case": 1, "articles": [1, 1]}"#, "listed twice"),
        (r#"{"case": 1, "articles": [1]}"#, "exactly those that the case shows"),
        (r#"{"case": 1, "articles": [1, 2]}"#, "exactly those that the case shows"),
        (r#"{"case": 1, "articles": [1, "x"]}"#, "no article \"x\""),
        (r#"{"case": 0.5, "articles": [0, 1]}"#, "line 2: there is no case 0.5"),
        (r#"{"case": 1}"#, "line 2: missing field `articles` (column 11)"),
        ("1 [2,1]", "line 2"),
    ] {
        assert!(add("mine", second_line).unwrap_err().contains(problem), "{second_line}");
    }
}
