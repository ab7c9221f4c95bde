//! Tests of the real binary.

mod api;
mod arguments;
mod clocks;
mod console;
mod damage;
mod demo;
mod docs;
mod embeddings;
mod evaluate;
mod feeds;
mod meaning;
mod nodes;
mod public;
mod reader;
mod script;
mod site;
mod stored;
mod topics;
mod upgrade;

use std::process::{Command, Output};

/// The binary, deaf to the environment's settings and blind to the user's models.
fn newsvane() -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_newsvane"));
    for name in std::env::vars_os().filter_map(|(name, _)| name.into_string().ok()) {
        if name.starts_with("NEWSVANE_") || name.starts_with("PG") || name.to_uppercase().ends_with("_PROXY")
        {
            command.env_remove(name);
        }
    }
    command.env("XDG_CACHE_HOME", concat!(env!("CARGO_TARGET_TMPDIR"), "/cache"));
    command
}

/// What a command printed. It must succeed.
fn succeeds(command: &mut Command) -> String {
    let Output { status, stdout, stderr } = command.output().expect("the binary runs");
    assert!(status.success(), "{command:?}: {}", String::from_utf8_lossy(&stderr));
    String::from_utf8_lossy(&stdout).into_owned()
}

/// What a command complained of. It must fail.
fn fails(command: &mut Command) -> String {
    let Output { status, stderr, .. } = command.output().expect("the binary runs");
    assert!(!status.success(), "{command:?} succeeded");
    String::from_utf8_lossy(&stderr).into_owned()
}
