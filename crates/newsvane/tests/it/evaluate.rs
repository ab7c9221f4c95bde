use std::fs;
use std::process::Command;

use serde_json::Value;
use tempfile::TempDir;

use crate::{fails, newsvane, succeeds};

/// Made-up clicks with a publisher's own column names: six readers all read each hour's one story.
fn clicks() -> TempDir {
    let folder = TempDir::new().expect("a folder can be made");
    let click = |n: u32| format!("user{},story{},{}\n", n % 6, n / 6, 1_700_000_000 + 600 * n);
    let rows: String = (0..120).map(click).collect();
    fs::write(folder.path().join("events.csv"), format!("user_id,item,at\n{rows}")).expect("it is writable");
    folder
}

fn evaluate(folder: &TempDir, arguments: &str) -> Command {
    let mut command = newsvane();
    command.current_dir(folder).args([
        "evaluate",
        "events.csv",
        "--map",
        "reader=user_id,article=item,time=at",
    ]);
    command.args(arguments.split_whitespace());
    command
}

#[test]
fn a_log_alone_gives_a_comparison_and_a_page() {
    let folder = clicks();
    let printed = succeeds(&mut evaluate(&folder, "--report report.html"));
    for expected in ["next-read on events.csv", "the last quarter", "blend", "trending", "have no text"] {
        assert!(printed.contains(expected), "{expected} is not in {printed}");
    }
    assert!(fs::read_to_string(folder.path().join("report.html")).unwrap().contains("Hit rate at 10"));
}

#[test]
fn predictions_for_the_written_cases_join_the_json() {
    let folder = clicks();
    let options = "--protocol next-read --from 1700036000 --method trending";
    succeeds(&mut evaluate(&folder, &format!("{options} --write-cases cases.jsonl")));
    let cases = fs::read_to_string(folder.path().join("cases.jsonl")).unwrap().lines().count();
    let guesses: String =
        (0..cases).map(|case| format!("{{\"case\": {case}, \"articles\": [\"story19\"]}}\n")).collect();
    fs::write(folder.path().join("guess.jsonl"), &guesses).unwrap();

    let printed = succeeds(&mut evaluate(&folder, &format!("{options} --predictions guess.jsonl --json")));
    let figures: Value = serde_json::from_str(&printed).unwrap();
    // Only the first of a story's six readers finds it not yet trending.
    assert_eq!((&figures["trending"]["n"], &figures["trending"]["hit_at_10"]), (&60.into(), &0.8333.into()));
    assert_eq!(figures["guess"]["hit_at_10"], 0.1);

    let array = format!("\u{feff}[{}]", guesses.trim_end().replace('\n', ",\r\n").replace(", ", ",\r\n"));
    let save = |text: &str| {
        let utf16: Vec<u8> = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
        fs::write(folder.path().join("guess.jsonl"), utf16).unwrap();
        evaluate(&folder, &format!("{options} --predictions guess.jsonl --json"))
    };
    assert_eq!(succeeds(&mut save(&array)), printed);
    let error = fails(&mut save(&array.replace(": 2,", ": 1,")));
    assert!(error.contains("line 5: case 1 was already answered"), "{error}");
}

#[test]
fn scoring_starts_at_a_date_in_the_logs_zone() {
    let printed = succeeds(&mut evaluate(&clicks(), "--method newest --from 2023-11-15 --timezone -08:00"));
    assert!(printed.contains("Scored from: 2023-11-15T08:00:00Z"), "{printed}");
}

#[test]
fn mind_is_scored_from_its_official_split() {
    let folder = TempDir::new().unwrap();
    let news = "N1\tsport\tgolf\tGolf putt\t\t\t[]\t[]\nN2\tsport\tgolf\tGolf swing\t\t\t[]\t[]\n\
                N3\tfood\tsoup\tOnion soup\t\t\t[]\t[]\n";
    for (part, lists) in [
        ("train", "1\tU1\t11/12/2019 2:00:00 PM\t\tN2-0 N3-1\n"),
        ("dev", "1\tU2\t11/15/2019 9:00:00 AM\tN1\tN3-0 N2-1\n2\tU3\t11/15/2019 9:05:00 AM\tN1\tN3-1 N2-0\n"),
    ] {
        let part = folder.path().join(part);
        fs::create_dir(&part).unwrap();
        fs::write(part.join("news.tsv"), news).unwrap();
        fs::write(part.join("behaviors.tsv"), lists).unwrap();
    }
    let options = ["--format", "mind", "--method", "mtt", "--frozen", "--json"];
    let figures: Value =
        serde_json::from_str(&succeeds(newsvane().arg("evaluate").arg(folder.path()).args(options))).unwrap();
    // Both readers have read about golf, and only the first picks golf again.
    let scores =
        ["n", "auc", "mrr", "ndcg_at_5", "ndcg_at_10"].map(|name| figures["mtt"][name].as_f64().unwrap());
    assert_eq!(scores, [2.0, 0.5, 0.75, 0.8155, 0.8155]);
}

#[test]
fn mistakes_are_named() {
    let folder = clicks();
    for (arguments, complaint) in [
        ("--protocol shown-list", "shown-list cannot apply to this log"),
        ("--protocol next", "next-read"),
        ("--set lda.topics", "NAME=VALUE"),
        ("--sweep lda.topics=5,many", "many"),
        ("--from soon", "--from: \"soon\" is not a time"),
        ("--every 0", "--every"),
        ("--report missing/report.html", "cannot create missing/report.html"),
        ("--predictions missing.jsonl", "missing.jsonl"),
        ("--write-cases ./events.csv", "part of the input"),
        ("--report events.csv", "part of the input"),
    ] {
        assert!(fails(&mut evaluate(&folder, arguments)).contains(complaint), "{arguments}");
    }
    fs::write(folder.path().join("events.csv"), "reader,article\na,1\n").unwrap();
    assert!(fails(newsvane().arg("evaluate").arg(folder.path())).contains("have no time"));
}
