//! Loading the reader and the articles that a request needs and the engine lacks.
//!
//! That takes several round trips to the database, so requests fetch side by side, with no lock. What one
//! has fetched is used only if no change that the engine took in meanwhile may have outdated it.

use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::SeqCst;

use foldhash::HashSet;
use newsvane_engine::{Analyzed, Engine, Request};
use newsvane_records::{Event, Id, Preferences, Viewer};
use newsvane_store::{Position, Store, Update, View};
use parking_lot::RwLockReadGuard;

use super::Replica;
use crate::readers::preferences;
use crate::{Error, Result};

/// Readers share counters. At 20,000 events a second, about one fetch of 5 ms in 160 is repeated needlessly.
const READER_COUNTERS: usize = 1 << 14;

/// Counts the changes taken in, by whom they may concern.
pub(super) struct Revisions {
    readers: Box<[AtomicU32]>,
    everyone: AtomicU32,
}

impl Revisions {
    pub fn new() -> Self {
        Self {
            readers: (0..READER_COUNTERS).map(|_| AtomicU32::new(0)).collect(),
            everyone: AtomicU32::new(0),
        }
    }

    pub fn note(&self, update: &Update) {
        let of_reader = |fingerprint| _ = self.counter(fingerprint).fetch_add(1, SeqCst);
        match update {
            Update::Events(events) => {
                events
                    .iter()
                    .filter_map(|event| event.reader.as_ref())
                    .map(Id::fingerprint)
                    .for_each(of_reader);
            }
            Update::Published(_) | Update::EventsThrough(_) => {}
            Update::Choice { .. } => {}
            _ => update.reader().map_or_else(|| self.note_everyone(), of_reader),
        }
    }

    pub fn note_everyone(&self) {
        self.everyone.fetch_add(1, SeqCst);
    }

    fn of(&self, reader: Option<&Id>) -> (u32, Option<u32>) {
        (self.everyone.load(SeqCst), reader.map(|reader| self.counter(reader.fingerprint()).load(SeqCst)))
    }

    fn counter(&self, fingerprint: u64) -> &AtomicU32 {
        &self.readers[fingerprint as usize % READER_COUNTERS]
    }
}

/// What the store held for a request at one position.
struct Fetched {
    position: Position,
    /// The reader's events and the articles that they name, if the engine lacked the reader.
    history: Option<(Vec<Event>, Articles)>,
    named: Articles,
    preferences: Preferences,
    feeds: Viewer,
}

struct Articles {
    found: Vec<Analyzed>,
    /// Those that were in memory, and so were not looked up.
    held: Vec<Id>,
}

impl Replica {
    /// The engine, holding the request's reader and context and these `articles`. Fills in their choices.
    pub fn engine_for(
        &self,
        store: &Store,
        request: &mut Request,
        articles: &[Id],
    ) -> Result<RwLockReadGuard<'_, Engine>> {
        if let Some(engine) = self.engine_at_once(request, articles) {
            return Ok(engine);
        }
        let reader = request.reader.as_ref();
        let revisions = self.revisions.of(reader);
        let mut fetched = self.fetch(&store.read()?, request, articles)?;

        let mut guard = self.position.lock();
        let position = guard.as_mut().ok_or(Error::NotReady)?;
        if *position < fetched.position {
            self.caught_up(store, position)?;
        }
        if self.revisions.of(reader) != revisions || !fetched.completes(&self.memory.engine.read(), reader) {
            fetched = self.fetch(&self.caught_up(store, position)?, request, articles)?;
        }
        self.install(fetched, request);
        // Taken before `position` is let go, so nothing can be swept out again first.
        Ok(self.memory.engine.read())
    }

    fn fetch(&self, view: &View, request: &Request, articles: &[Id]) -> Result<Fetched> {
        let reader = request.reader.as_ref();
        let lacking = reader.filter(|reader| self.memory.engine.read().lacks_reader(reader));
        let history = |reader| {
            let (mut events, mut met) = (view.history(reader)?, HashSet::default());
            self.memory.keep_to_the_past(&mut events);
            let latest = events.iter().rev().map(|event| &event.article).filter(|&id| met.insert(id));
            let articles = self.fetch_articles(view, latest.take(self.settings.readers.history))?;
            Ok::<_, Error>((events, articles))
        };
        Ok(Fetched {
            position: view.position()?,
            history: lacking.map(history).transpose()?,
            named: self.fetch_articles(view, request.context.iter().chain(articles))?,
            preferences: reader
                .map(|reader| preferences::stored(view, reader))
                .transpose()?
                .unwrap_or_default(),
            feeds: self.visibility.fetch(view, reader)?,
        })
    }

    fn fetch_articles<'a>(&self, view: &View, ids: impl Iterator<Item = &'a Id>) -> Result<Articles> {
        let (lacking, held) = self.memory.split_by_lack(ids);
        Ok(Articles {
            found: Analyzed::all(view.articles(&lacking)?),
            held: held.into_iter().cloned().collect(),
        })
    }

    /// The caller holds `position`.
    fn install(&self, Fetched { history, named, preferences, feeds, .. }: Fetched, request: &mut Request) {
        if let Some(reader) = &request.reader {
            if let Some((events, articles)) = history {
                self.memory.put_analyzed(articles.found);
                self.memory.change(|engine| engine.restore_reader(reader, &events));
                self.readers_loaded.fetch_add(1, SeqCst);
            }
            let chosen = (preferences != Preferences::default()).then(|| preferences.clone().into());
            self.preferences.insert(reader.fingerprint(), chosen);
            request.preferences = preferences;
        }
        self.visibility.keep(request.reader.as_ref(), &feeds);
        request.filter.feeds = Some(feeds);
        self.memory.put_analyzed(named.found);
    }
}

impl Fetched {
    /// Whether the engine still has all that was not fetched.
    fn completes(&self, engine: &Engine, reader: Option<&Id>) -> bool {
        let of_history = self.history.iter().flat_map(|(_, articles)| &articles.held);
        (self.history.is_some() || reader.is_none_or(|reader| !engine.lacks_reader(reader)))
            && !of_history.chain(&self.named.held).any(|id| engine.lacks_article(id))
    }
}
