//! The log, the store and the server that the sections share. Each is made when it is first wanted.

use std::cell::OnceCell;
use std::path::{self, PathBuf};
use std::process::Command;
use std::{fs, thread};

use newsvane_records::Timestamp;
use tempfile::TempDir;

use crate::data::{Log, World};
use crate::options::Options;
use crate::process::{self, Run};
use crate::report::{Table, grouped};
use crate::site::{Server, Site};
use crate::store::{Database, Store};

pub struct Installation {
    pub world: World,
    pub database: Database,
    /// Goes into the ids of what this run adds, as a kept store holds what earlier runs added.
    pub run: u64,
    pub site: Site,
    log: Log,
    server: OnceCell<Server>,
    store: OnceCell<Store>,
    folder: PathBuf,
    /// Beside the data, as the system's temporary folder may be in memory, where flushing costs nothing.
    scratch: TempDir,
}

impl Installation {
    pub fn new(options: &Options) -> Self {
        let parent =
            path::absolute(options.keep.clone().unwrap_or(env!("CARGO_TARGET_TMPDIR").into())).unwrap();
        fs::create_dir_all(&parent).unwrap();
        let scratch = TempDir::with_prefix_in("scratch-", &parent).unwrap();
        let home = if options.keep.is_some() { &parent } else { scratch.path() };
        let folder = home.join(format!("newsvane-{:?}", options.size).to_lowercase());
        let log = Log::in_folder(folder.join("made-up"));
        let world = World::new(options.size, log.end().unwrap_or_else(Timestamp::now));
        println!(
            "# {:?} size on {:?}\n\nMade-up data that ends at {}. {} cores, at a load of {}. `readers.max_cached` is {}.",
            options.size,
            options.store,
            world.end,
            thread::available_parallelism().unwrap(),
            process::load_average(),
            grouped(world.size.readers() / 2),
        );
        Self {
            site: Site::with_settings(&settings(&world)),
            world,
            database: options.store,
            run: Timestamp::now().millis() as u64,
            log,
            server: OnceCell::new(),
            store: OnceCell::new(),
            folder,
            scratch,
        }
    }

    pub fn table(&self, heading: &str) -> Table {
        Table::new(heading, self.world.size.most_runs())
    }

    pub fn scratch(&self, name: &str) -> PathBuf {
        self.scratch.path().join(name)
    }

    pub fn log(&self) -> &Log {
        if self.log.end().is_none() {
            self.log.write(&self.world);
        }
        &self.log
    }

    /// The store, with the log in it.
    pub fn store(&self) -> &Store {
        self.store.get_or_init(|| match self.database {
            Database::Sqlite if self.mark_of_import().exists() => self.open_store(),
            _ => self.import().0,
        })
    }

    /// Replaces the store with a new import of the log.
    pub fn import_anew(&mut self) -> Run {
        let (store, run) = self.import();
        self.store = store.into();
        run
    }

    pub fn command(&self, words: &str) -> Command {
        self.store().command(&self.site, words)
    }

    pub fn server(&self) -> &Server {
        self.server.get_or_init(|| self.store().serve(&self.site))
    }

    /// Stopping leaves a snapshot for the next start.
    pub fn stop_server(&mut self) {
        self.server.take().into_iter().for_each(Server::stop);
    }

    fn import(&self) -> (Store, Run) {
        let (log, store) = (self.log().whole(), self.open_store());
        store.clear();
        let run = process::run(store.command(&self.site, "import").arg(log));
        if let Store::Folder(_) = store {
            fs::write(self.mark_of_import(), "").unwrap();
        }
        (store, run)
    }

    fn open_store(&self) -> Store {
        Store::new(self.database, self.folder.join("store"))
    }

    /// An import that was interrupted leaves a store without this.
    fn mark_of_import(&self) -> PathBuf {
        self.folder.join("store/imported")
    }
}

/// Half of the readers fit in memory at every size, as they do by default at the large one.
///
/// Feeds are fetched only on demand, since those in a kept store name a port that is no longer ours.
pub fn settings(world: &World) -> String {
    format!(
        "readers.max_cached = {}\nserver.public_rate = 1000000\nfeeds.poll = false\nfeeds.allow_private_addresses = true\n",
        world.size.readers() / 2
    )
}
