//! A store for the binary to use, on either database.

use std::fs;
use std::path::PathBuf;
use std::process::Command;

use newsvane_testbed::Server as Postgres;

use crate::site::{KEY, Server, Site};

#[derive(Clone, Copy, Debug, clap::ValueEnum)]
pub enum Database {
    Sqlite,
    /// A throwaway server on loopback
    Postgres,
}

pub enum Store {
    Folder(PathBuf),
    Postgres(Postgres),
}

impl Store {
    /// PostgreSQL has no use for the folder.
    pub fn new(database: Database, folder: PathBuf) -> Self {
        match database {
            Database::Sqlite => Self::Folder(folder),
            Database::Postgres => Self::Postgres(start_postgres()),
        }
    }

    /// The binary, on this store and with the site's settings.
    pub fn command(&self, site: &Site, words: &str) -> Command {
        let mut command = site.command(words);
        match self {
            Self::Folder(folder) => command.env("NEWSVANE_DATA", folder),
            Self::Postgres(server) => command.env("NEWSVANE_DATA", server.url()),
        };
        command
    }

    pub fn serve(&self, site: &Site) -> Server {
        site.start(self.command(site, "serve").env("NEWSVANE_API_KEY", KEY))
    }

    pub fn clear(&self) {
        match self {
            Self::Folder(folder) if folder.exists() => fs::remove_dir_all(folder).unwrap(),
            Self::Folder(_) => {}
            Self::Postgres(server) => drop(sql(server, "DROP SCHEMA IF EXISTS newsvane CASCADE")),
        }
    }

    pub fn delete_snapshots(&self) {
        match self {
            Self::Folder(folder) => fs::read_dir(folder)
                .unwrap()
                .map(|file| file.unwrap().path())
                .filter(|file| file.extension().is_some_and(|extension| extension == "snapshot"))
                .for_each(|file| fs::remove_file(file).unwrap()),
            Self::Postgres(server) => drop(sql(server, "DELETE FROM newsvane.snapshots")),
        }
    }

    pub fn bytes(&self) -> u64 {
        match self {
            Self::Folder(folder) => crate::process::bytes_in(folder),
            Self::Postgres(server) => {
                sql(server, "SELECT pg_database_size(current_database())").parse().unwrap()
            }
        }
    }
}

pub fn start_postgres() -> Postgres {
    let server = Postgres::start();
    server.configure("shared_buffers = 1GB\nmax_wal_size = 4GB");
    server.crash();
    server.resume();
    server
}

pub fn sql(server: &Postgres, sql: &str) -> String {
    Postgres::sql(&server.url(), sql)
}
