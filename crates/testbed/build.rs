//! Looks for PostgreSQL's programs, PgBouncer, libfaketime and Chromium's programs. Only at build time can a test be marked as skipped.

use std::path::{Path, PathBuf};
use std::{env, fs};

/// Debian keeps each version's programs here, and off the `PATH`.
const DEBIAN: &str = "/usr/lib/postgresql";

fn main() {
    let path = Vec::from_iter(env::split_paths(&env::var_os("PATH").unwrap_or_default()));
    println!("cargo::rerun-if-env-changed=PATH");
    find_postgres(&path);
    find_pgbouncer(&path);
    find_chromium(&path);
    find_faketime();
}

fn find_postgres(path: &[PathBuf]) {
    let debian =
        fs::read_dir(DEBIAN).into_iter().flatten().flatten().map(|version| version.path().join("bin"));
    let has_server = |folder: &PathBuf| folder.join("initdb").exists() && folder.join("psql").exists();
    let found =
        path.iter().find(|folder| has_server(folder)).cloned().or_else(|| debian.filter(has_server).max());
    declare("has_postgres", found.is_some());
    let folder = found.unwrap_or(DEBIAN.into());
    pass_on("POSTGRES_PROGRAMS", &folder, &folder.join("initdb"));
}

fn find_pgbouncer(path: &[PathBuf]) {
    // Debian has it here, which is not on every user's `PATH`.
    let usual = PathBuf::from("/usr/sbin/pgbouncer");
    let program = path.iter().map(|folder| folder.join("pgbouncer")).find(|program| program.is_file());
    let program = program.unwrap_or(usual);
    declare("has_pgbouncer", program.is_file());
    pass_on("PGBOUNCER", &program, &program);
}

fn find_faketime() {
    let machine = env::var("CARGO_CFG_TARGET_ARCH").unwrap_or_default();
    let library = PathBuf::from(format!("/usr/lib/{machine}-linux-gnu/faketime/libfaketimeMT.so.1"));
    declare("has_faketime", library.is_file());
    pass_on("FAKETIME", &library, &library);
}

fn find_chromium(path: &[PathBuf]) {
    let find = |name| path.iter().map(|folder| folder.join(name)).find(|program| program.is_file());
    let programs = [("CHROMIUM", find("chromium")), ("CHROMEDRIVER", find("chromedriver"))];
    declare("has_chromium", programs.iter().all(|(_, found)| found.is_some()));
    for (variable, found) in programs {
        let program = found.unwrap_or("not-installed".into());
        pass_on(variable, &program, &program);
    }
}

fn declare(condition: &str, holds: bool) {
    println!("cargo::rustc-check-cfg=cfg({condition})");
    if holds {
        println!("cargo::rustc-cfg={condition}");
    }
}

/// A `program` that is missing counts as changed, so the search is repeated until it succeeds.
fn pass_on(variable: &str, value: &Path, program: &Path) {
    println!("cargo::rerun-if-changed={}", program.display());
    println!("cargo::rustc-env={variable}={}", value.display());
}
