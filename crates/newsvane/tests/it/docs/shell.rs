//! A reader of the manual at a shell, who types one page's examples in order.

use std::env;
use std::path::Path;
use std::process::Command;

use newsvane_encoder::testing::{Mirror, write_toy_model};

use crate::site::{Server, Site};
use crate::{newsvane, succeeds};

/// The default address, in whose place the examples get that of their own server.
const ADDRESS: &str = "127.0.0.1:8480";
const FROM_SOURCE: &str = "cargo run --release -p newsvane --";

/// A command with one of these needs another host or a public data set, so only its arguments are checked.
const ELSEWHERE: [&str; 9] =
    ["feeds add", "example.", "://", "0.0.0.0", " caixin", " globo", " ebnerd", " reuters", " rcv1"];

pub struct Shell {
    site: Site,
    server: Option<Server>,
    /// Gives a made-up model under any name.
    hub: Mirror,
    /// How many examples were run.
    pub ran: usize,
}

impl Shell {
    pub fn new() -> Self {
        let site = Site::new();
        super::samples::write(&site);
        site.write(".curlrc", "fail-with-body\nsilent\nshow-error\nnoproxy = \"*\"\n");
        site.write(".state", "");
        // Some pages are about a store that is already there.
        succeeds(&mut site.command("keys create monitor --data newsvane-data"));
        write_toy_model(&site.path("my-model"));
        Self { hub: Mirror::start(&site.path("my-model")), site, server: None, ran: 0 }
    }

    /// Checks a settings file, and saves it under the name that the manual uses.
    pub fn save_settings(&mut self, text: &str) {
        self.site.write("newsvane.toml", text);
        succeeds(&mut self.site.command("keys create monitor --settings newsvane.toml"));
        self.ran += 1;
    }

    /// Runs what calls newsvane or its API. Anything else, such as `docker` or `useradd`, is passed over.
    pub fn type_in(&mut self, line: &str) {
        let line = line.replace(FROM_SOURCE, "newsvane");
        let words = shlex::split(&line).expect("the command is whole");
        let script = line.replace(ADDRESS, "$ADDRESS");
        match &words.iter().map(String::as_str).collect::<Vec<_>>()[..] {
            ["newsvane", ..] if ELSEWHERE.iter().any(|mark| words.join(" ").contains(mark)) => {
                return check_arguments(&line);
            }
            ["newsvane", command, ..] => {
                // What would go to /var/lib and the like stays in the test's folder.
                let line = line.replace(" /", " ./");
                if matches!(*command, "serve" | "demo") { self.serve(&line) } else { self.run(&line) }
            }
            ["curl", ..] | ["call()", ..] => {
                assert!(
                    line.contains(&format!("http://{ADDRESS}/")),
                    "{line} is not for the page's own server"
                );
                self.run(&script);
            }
            ["call", ..] => self.run(&script),
            [assignment, ..] if assignment.ends_with("=$(newsvane") => self.run(&script),
            _ => return,
        }
        self.ran += 1;
    }

    fn run(&self, script: &str) {
        // Variables and functions last from one example to the next, but the server's address may change.
        succeeds(&mut self.bash(&format!("{script}\nunset ADDRESS\n{{ export -p; declare -f; }} >.state")));
    }

    /// `Site::start` adds a free port, as the script's arguments.
    fn serve(&mut self, line: &str) {
        let command =
            line.split(['&', '#']).next().unwrap_or_default().replace(&format!("--listen {ADDRESS}"), "");
        self.server = None;
        self.server = Some(self.site.start(&mut self.bash(&format!("exec {command} \"$@\""))));
    }

    fn bash(&self, script: &str) -> Command {
        let programs = Path::new(env!("CARGO_BIN_EXE_newsvane")).parent().expect("the binary is in a folder");
        let path = format!("{}:{}", programs.display(), env::var("PATH").unwrap_or_default());
        let mut bash = Command::new("bash");
        bash.args(["-euo", "pipefail", "-c", &format!("source ./.state; set -a\n{script}"), "bash"]);
        let home = self.site.path("");
        bash.current_dir(&home).env_clear().env("PATH", path).env("HOME", &home).env("TMPDIR", &home);
        bash.env("HF_ENDPOINT", &self.hub.address);
        bash.envs(self.server.iter().map(|server| ("ADDRESS", server.base.trim_start_matches("http://"))));
        bash
    }
}

/// `--help` stops a command only after the arguments before it have been parsed.
pub fn check_arguments(line: &str) {
    let words = shlex::split(line).unwrap_or_else(|| panic!("{line} has an open quote"));
    let arguments = words[1..].iter().take_while(|word| !word.starts_with(['>', '|', '&']));
    // A lone capital, as in `--topics K`, stands for a number.
    let arguments = arguments.map(|word| if matches!(word.as_bytes(), [b'A'..=b'Z']) { "1" } else { word });
    succeeds(newsvane().args(arguments).arg("--help"));
}
