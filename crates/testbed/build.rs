//! Looks for PostgreSQL's programs. Only at build time can a test be marked as skipped.

use std::path::PathBuf;
use std::{env, fs};

/// Debian keeps each version's programs here, and off the `PATH`.
const DEBIAN: &str = "/usr/lib/postgresql";

fn main() {
    let path = env::var_os("PATH").unwrap_or_default();
    let debian =
        fs::read_dir(DEBIAN).into_iter().flatten().flatten().map(|version| version.path().join("bin"));
    let has_server = |folder: &PathBuf| folder.join("initdb").exists() && folder.join("psql").exists();
    let found = env::split_paths(&path).find(has_server).or_else(|| debian.filter(has_server).max());

    println!("cargo::rustc-check-cfg=cfg(has_postgres)");
    if found.is_some() {
        println!("cargo::rustc-cfg=has_postgres");
    }
    // A file that is missing counts as changed, so the search is repeated until it succeeds.
    let folder = found.unwrap_or(DEBIAN.into());
    println!("cargo::rerun-if-changed={}", folder.join("initdb").display());
    println!("cargo::rerun-if-env-changed=PATH");
    println!("cargo::rustc-env=POSTGRES_PROGRAMS={}", folder.display());
}
