use std::collections::VecDeque;
use std::sync::atomic::Ordering::SeqCst;
use std::sync::{Arc, mpsc};

use arc_swap::ArcSwap;
use parking_lot::Mutex;

use crate::archive::Archive;
use crate::learning::Sample;
use crate::readers::Readers;
use crate::writer::{Draft, Pace};
use crate::{Settings, Source, State, Variant};

/// Everything that is derived from the log.
///
/// One [`Writer`](crate::Writer) at a time takes in records and then publishes a new [`State`].
/// [`Answers`](crate::Answers) come from the last one published, and wait for no writer.
pub struct Engine {
    pub(crate) published: ArcSwap<State>,
    pub(crate) draft: Mutex<Draft>,
    pub(crate) readers: Readers,
    pub(crate) archive: Archive,
    pub(crate) variants: Vec<Variant>,
    /// What the writer has put by for [`Engine::train`], each with the position of its variant.
    pub(crate) samples: Mutex<VecDeque<(usize, Sample)>>,
    /// Held while those are taken in, as a list's outcome must come after its impressions.
    training: Mutex<()>,
    /// The state from before the last sweep. It is held a while, so that no list is the one to free it.
    retired: Mutex<Option<State>>,
}

/// How much an engine holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Size {
    /// Articles that can be recommended.
    pub live_articles: usize,
    /// The same, with those that events name but that have not arrived.
    pub articles: usize,
    /// Readers in memory.
    pub readers: usize,
    /// How often a request has had to load its reader.
    pub readers_loaded: u64,
}

impl Engine {
    /// An empty engine with one variant. The settings should have passed [`Settings::check`].
    pub fn new(settings: Settings) -> Self {
        Self::resume(State::new(&settings), settings, Vec::new())
    }

    /// An engine that goes on from a state. All the settings must have the [`shared`](Settings::shared) part
    /// that the state was made under.
    pub fn resume(state: State, main: Settings, others: Vec<Settings>) -> Self {
        let archive = Archive::new(&main.live);
        let variants = Vec::from_iter([main].into_iter().chain(others).map(Variant::new));
        Self {
            published: ArcSwap::from_pointee(state.clone()),
            draft: Mutex::new(Draft::new(state, &variants)),
            readers: Readers::new(),
            archive,
            variants,
            samples: Mutex::default(),
            training: Mutex::default(),
            retired: Mutex::default(),
        }
    }

    /// The first variant, whose settings also bound the engine's memory.
    pub fn main(&self) -> &Variant {
        &self.variants[0]
    }

    /// Every variant, in the order of their settings.
    pub fn variants(&self) -> &[Variant] {
        &self.variants
    }

    /// The state that was last published.
    pub fn state(&self) -> Arc<State> {
        self.published.load_full()
    }

    /// How much it holds.
    pub fn size(&self) -> Size {
        let state = self.published.load();
        Size {
            live_articles: state.corpus.index.len(),
            articles: state.corpus.len(),
            readers: self.readers.len(),
            readers_loaded: self.readers.loads.load(SeqCst),
        }
    }

    /// Turns what the writer has sampled into the rankers' examples, on the calling thread.
    pub fn train<S: Source>(&self, source: &S) -> Result<(), S::Error> {
        let _turn = self.training.lock();
        let next = || self.samples.lock().pop_front();
        while let Some((variant, sample)) = next() {
            sample.teach(self, &self.variants[variant], source)?;
        }
        Ok(())
    }

    /// Sweeps on the calling thread if that is due, and says whether it was. Call it every second or so, from one thread.
    ///
    /// It works on a copy of the state, to which it then applies whatever the writer has done meanwhile.
    pub fn sweep<S: Source>(&self, source: &S) -> Result<bool, S::Error> {
        let settings = self.main().settings();
        self.retired.lock().take();
        let (journal, changes) = mpsc::channel();
        let mut state = {
            let mut draft = self.draft.lock();
            // Requests add readers too, but only the writer may evict them.
            self.readers.trim(&settings.readers);
            if !draft.state.is_sweep_due(&settings.live) {
                return Ok(false);
            }
            draft.journal = Some(journal);
            draft.state.clone()
        };
        state.sweep(&source.readers_feeds()?, settings);
        let mut named = Vec::new();
        let mut catch_up = |state: &mut State| {
            for change in changes.try_iter() {
                state.apply(&change, settings);
                named.extend(change.keeps_live());
            }
        };
        catch_up(&mut state);

        let mut writer = self.write(source, Pace::Aside);
        catch_up(&mut state);
        *self.retired.lock() = Some(writer.replace_state(state));
        // An article may have been read or pinned just as the copy evicted it.
        writer.revive(named.into_iter()).map(|()| true)
    }
}
