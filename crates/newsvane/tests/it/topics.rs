//! `newsvane topics`, on made-up text.

use std::fs;
use std::process::Command;

use serde_json::{Value, json};
use tempfile::TempDir;

use crate::{fails, newsvane, succeeds};

/// The command, set to find two topics in a file with these contents.
fn topics(name: &str, contents: impl AsRef<[u8]>) -> (TempDir, Command) {
    let folder = TempDir::new().expect("there is a temporary folder");
    fs::write(folder.path().join(name), contents).expect("the folder is writable");
    let mut command = newsvane();
    command.current_dir(&folder).args(["topics", name, "--topics=2"]);
    (folder, command)
}

fn json_of(command: &mut Command) -> Value {
    serde_json::from_str(&succeeds(command.arg("--json"))).expect("the output is JSON")
}

/// Each topic's words, largest topic first.
fn words(summary: &Value) -> Vec<Vec<&str>> {
    let items = |list| Value::as_array(list).into_iter().flatten();
    let words = |topic| items(topic).filter_map(|word| word["word"].as_str()).collect();
    items(&summary["topics"]).map(|topic| words(&topic["words"])).collect()
}

#[test]
fn tokens_are_taken_as_they_are_and_assignments_keep_their_layout() {
    let (folder, mut command) = topics("tokens", "The The The 1,5\n\n  油 油\t气\r\n".repeat(30));
    let table = succeeds(command.args(["--tokenized", "--assignments=z"]));
    let assignments = fs::read_to_string(folder.path().join("z")).unwrap();
    let (a, b) = if assignments.starts_with('0') { (0, 1) } else { (1, 0) };
    assert_eq!(assignments, format!("{a} {a} {a} {a}\n\n{b} {b} {b}\n").repeat(30));
    assert_eq!(
        table,
        format!(
            "60 documents, 210 tokens, 4 distinct words\n\n\
             Topic  Share  Words\n    {a}  57.1%  The 1,5\n    {b}  42.9%  油 气\n"
        )
    );
}

#[test]
fn articles_are_analysed_and_words_are_shown_as_most_often_written() {
    let article = |number: usize| match number % 2 {
        0 => json!({"id": number, "title": "Lending by the banks", "body": "A bank, banks and lending"}),
        _ => json!({"id": number, "summary": "足球的比赛", "tags": ["足球"], "language": "zh"}),
    };
    let replaced = json!({"id": 0, "title": "An earlier draft"});
    let lines: String =
        [replaced].into_iter().chain((0..60).map(article)).map(|line| format!("{line}\n")).collect();
    let (_folder, mut command) = topics("news.jsonl", lines);
    let summary = json_of(&mut command);
    assert_eq!(summary["documents"], 60);
    assert_eq!(words(&summary), [["banks", "Lending"], ["足球", "比赛"]]);
}

#[test]
fn plain_text_is_a_document_a_line_in_any_named_encoding() {
    let (folder, mut command) = topics("notes.txt", b"The caf\xe9s\nof\n");
    let error = fails(&mut command);
    assert!(error.contains("notes.txt, line 1") && error.contains("--encoding"), "{error}");

    succeeds(command.args(["--encoding=windows-1252", "--assignments=z"]));
    let assignments = fs::read_to_string(folder.path().join("z")).unwrap();
    assert!(["cafés:0\n\n", "cafés:1\n\n"].contains(&&*assignments), "{assignments}");
}

#[test]
fn the_seed_decides_the_result() {
    let text: String = (0..600)
        .map(|line| format!("w{} w{} w{} w{}\n", line % 7, line % 11, line % 13, line % 17))
        .collect();
    let run = |seed| json_of(topics("tokens", &text).1.args(["--tokenized", "--threads=2", seed]));
    assert_eq!(run("--seed=1"), run("--seed=1"));
    assert_ne!(run("--seed=1"), run("--seed=2"));
}

#[test]
fn bad_requests_are_explained_and_leave_the_input_alone() {
    let cases = [
        ("a.txt", "oil", "--alpha=-1", "alpha must be from"),
        ("a.txt", "oil", "--threads=0", "threads must be from"),
        ("a.txt", "oil", "--assignments=./a.txt", "part of the input"),
        ("a.txt", "oil", "--assignments=nowhere/z", "cannot create nowhere/z"),
        ("a.txt", "oil", "b.jsonl", "not both"),
        ("a.txt", "the of\n", "--json", "no words"),
        ("prose", "Oil rose.\n", "--json", "ends in .txt"),
    ];
    for (name, contents, argument, expected) in cases {
        let (folder, mut command) = topics(name, contents);
        let error = fails(command.arg(argument));
        assert!(error.contains(expected), "{argument}: {error}");
        assert_eq!(fs::read_to_string(folder.path().join(name)).unwrap(), contents);
    }
}
