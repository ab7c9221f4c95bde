//! The examples in the README and the manual, against the real binary.

mod markdown;
mod samples;
mod shell;

use std::path::{Path, PathBuf};
use std::{fs, panic};

use self::markdown::{Example, examples};
use self::shell::{Shell, check_arguments};

fn root() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..")
}

fn read(page: impl AsRef<Path>) -> String {
    fs::read_to_string(root().join(page)).expect("the page can be read")
}

/// Goes through a page, and says how many of its examples were run.
fn follow(page: &str) -> usize {
    let mut shell = Shell::new();
    for example in examples(page) {
        match example {
            Example::Command(line) => shell.type_in(&line),
            Example::Mention(line) => check_arguments(&line),
            Example::Settings(text) => shell.save_settings(&text),
        }
    }
    shell.ran
}

#[test]
fn the_readmes_examples_work() {
    assert!(follow(&read("README.md")) >= 5);
}

#[test]
fn the_manuals_examples_work() {
    let files = fs::read_dir(root().join("docs")).unwrap().map(|file| file.unwrap().path());
    let mut ran = 0;
    for page in files.filter(|file| file.extension().is_some_and(|ending| ending == "md")) {
        println!("{}", page.display());
        ran += follow(&read(page));
    }
    assert!(ran >= 30, "only {ran} examples were found");
}

#[test]
fn a_stale_example_fails() {
    for (page, right, stale) in [
        ("    newsvane import my-log/", "my-log", "no-log"),
        ("    newsvane evaluate caixin/ --method mtt", "mtt", "best"),
        ("Run `newsvane export FOLDER --keys`.", "--keys", "--zip"),
        ("```toml\n[server]\norigins = []\n```", "origins", "origin"),
        ("```sh\nnewsvane serve &\ncurl http://127.0.0.1:8480/health/live\n```", "health/live", "v1/none"),
    ] {
        follow(page);
        assert!(panic::catch_unwind(|| follow(&page.replace(right, stale))).is_err(), "{page}");
    }
}

#[test]
fn the_chinese_readme_has_the_same_commands_and_figures() {
    let essence = |name: &str| {
        let page = read(name);
        let commands = examples(&page).into_iter().filter_map(|example| match example {
            Example::Command(line) => shlex::split(&line),
            _ => None,
        });
        let numbers = page.split(|c: char| !c.is_ascii_digit() && c != '.');
        let figures = numbers.map(|number| number.trim_matches('.')).filter(|number| number.contains('.'));
        (commands.collect::<Vec<_>>(), figures.map(String::from).collect::<Vec<_>>())
    };
    assert_eq!(essence("README.zh.md"), essence("README.md"));
}
