use newsvane_records::{Id, Timestamp};
use serde::{Deserialize, Serialize};

use crate::Settings;
use crate::catalogue::Catalogue;
use crate::crowd::Crowd;
use crate::jobs::Fitting;
use crate::learning::Learning;
use crate::readers::Readers;
use crate::taste::Tastes;
use crate::topics::Topics;

/// Everything that is derived from the log.
///
/// Records go in through `&mut self`, and questions take `&self`, so many can be answered at once. Its
/// serialised form is a snapshot, good only for the same version and the same settings.
#[derive(Debug, Serialize, Deserialize)]
pub struct Engine {
    pub(crate) settings: Settings,
    /// The latest time in any record. Windows are measured from here, so an old log is as alive as it was.
    pub(crate) clock: Timestamp,
    pub(crate) swept_at: Timestamp,
    pub(crate) catalogue: Catalogue,
    pub(crate) readers: Readers,
    pub(crate) crowd: Crowd,
    pub(crate) topics: Topics,
    pub(crate) learning: Learning,
    pub(crate) fitting: Fitting,
    #[serde(skip)]
    pub(crate) tastes: Tastes,
}

/// How much an engine holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Size {
    /// Articles that can be recommended.
    pub live_articles: usize,
    /// Articles in memory, with those that events name but that have not arrived.
    pub articles: usize,
    /// Readers in memory.
    pub readers: usize,
}

impl Engine {
    /// An empty engine. The settings should have passed [`Settings::check`].
    pub fn new(settings: Settings) -> Self {
        Self {
            clock: Timestamp::MIN,
            swept_at: Timestamp::MIN,
            catalogue: Catalogue::new(&settings),
            readers: Readers::default(),
            crowd: Crowd::new(&settings.crowd),
            topics: Topics::default(),
            learning: Learning::new(&settings),
            fitting: Fitting::default(),
            tastes: Tastes::default(),
            settings,
        }
    }

    /// The settings that it was made with.
    pub fn settings(&self) -> &Settings {
        &self.settings
    }

    /// How much it holds.
    pub fn size(&self) -> Size {
        Size {
            live_articles: self.catalogue.index.len(),
            articles: self.catalogue.len(),
            readers: self.readers.len(),
        }
    }

    /// Whether an article is not in memory. If the store has it, put it before an event or a ranking names it.
    pub fn lacks_article(&self, id: &str) -> bool {
        self.catalogue.slot(id).is_none_or(|slot| self.catalogue[slot].article.is_none())
    }

    /// Whether some of a reader's events may not be in memory; see [`Engine::restore_reader`].
    pub fn lacks_reader(&self, id: &Id) -> bool {
        self.readers.lacks(id.fingerprint())
    }

    /// The cosine between two articles' words, if both are in memory and have text.
    pub fn similarity(&self, a: &str, b: &str) -> Option<f32> {
        let vector = |id| {
            self.catalogue
                .slot(id)
                .map(|slot| &self.catalogue[slot].vector)
                .filter(|vector| !vector.is_empty())
        };
        Some(vector(a)?.cosine(vector(b)?))
    }
}
