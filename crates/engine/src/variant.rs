//! One set of settings with its models. The variants of an A/B test share an engine's corpus, crowd and readers.

use std::sync::Arc;

use arc_swap::ArcSwap;
use newsvane_ranker::{Learnt, Network};
use parking_lot::Mutex;
use serde::{Deserialize, Serialize};

use crate::learning::{Objective, RankerView, Trainer};
use crate::profile::Profiles;
use crate::readers::ReaderKey;
use crate::topics::Topics;
use crate::{Settings, State};

/// Settings, the models that are fitted under them, and the profiles that follow from both.
pub struct Variant {
    pub(crate) settings: Arc<Settings>,
    models: ArcSwap<Models>,
    pub(crate) profiles: Profiles,
    /// No list and no write takes this lock, unless models are fitted in step.
    pub(crate) trainer: Mutex<Trainer>,
}

/// The models in use. A new one is swapped in whole.
#[derive(Clone)]
pub(crate) struct Models {
    pub topics: Topics,
    /// Scores which of all the candidates is read next.
    pub reads: Arc<Network>,
    /// Scores which of the articles on screen is clicked. There is none until one has beaten the formula.
    pub clicks: Option<Arc<Network>>,
}

/// Something that is fitted.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Model {
    /// The topics of `lda` and `lda-cf`.
    Topics,
    /// `blend`'s rankers.
    Rankers,
}

/// What `blend`'s rankers have learnt, by the names of their features, so that it fits any settings and any build.
#[derive(Serialize, Deserialize)]
pub struct Rankers([Learnt; 2]);

impl Model {
    /// Every model.
    pub const ALL: [Self; 2] = [Self::Topics, Self::Rankers];

    /// Its name in logs.
    pub fn name(self) -> &'static str {
        match self {
            Self::Topics => "topics",
            Self::Rankers => "rankers",
        }
    }
}

impl Rankers {
    /// The version of their serialised form. Features may come and go without raising it.
    pub const FORMAT: u32 = 1;

    /// The networks alone, which are small.
    pub fn without_examples(self) -> Self {
        Self(self.0.map(Learnt::without_examples))
    }
}

impl Variant {
    pub(crate) fn new(settings: Settings) -> Self {
        let trainer = Trainer::new(&settings);
        let reads = trainer.ranker(Objective::Reads).network().clone();
        Self {
            settings: Arc::new(settings),
            models: ArcSwap::from_pointee(Models { topics: Topics::default(), reads, clicks: None }),
            profiles: Profiles::default(),
            trainer: Mutex::new(trainer),
        }
    }

    /// The settings that it was made with.
    pub fn settings(&self) -> &Settings {
        &self.settings
    }

    /// How far `blend`'s rankers have come.
    pub fn progress(&self) -> RankerView {
        let trainer = self.trainer.lock();
        let [reads, lists] = Objective::ALL.map(|objective| trainer.ranker(objective).status());
        RankerView { reads, lists }
    }

    /// The topics in use.
    pub fn topics(&self) -> Topics {
        self.models.load().topics.clone()
    }

    /// Swaps in topics that were fitted under the same settings.
    pub fn adopt_topics(&self, topics: Topics) {
        self.models.rcu(|models| Models { topics: topics.clone(), ..Models::clone(models) });
    }

    /// The rankers in use, with their examples.
    pub fn rankers(&self) -> Rankers {
        let trainer = self.trainer.lock();
        Rankers(Objective::ALL.map(|objective| trainer.ranker(objective).learnt()))
    }

    /// Swaps in other rankers, and trains on from them. Its own examples stay if none come with those.
    pub fn adopt_rankers(&self, rankers: Rankers) {
        let mut trainer = self.trainer.lock();
        for (objective, learnt) in Objective::ALL.into_iter().zip(rankers.0) {
            trainer.ranker_mut(objective).adopt(learnt);
        }
        self.publish_networks(&trainer);
    }

    /// Frees the examples, when another engine is to do the training.
    pub fn forget_examples(&self) {
        let mut trainer = self.trainer.lock();
        Objective::ALL.into_iter().for_each(|objective| trainer.ranker_mut(objective).forget_examples());
    }

    /// Fits the topics on the calling thread, if they are due, and says whether they were.
    pub fn fit_topics_if_due(&self, state: &State) -> bool {
        let is_due = self.models.load().topics.is_due(state, &self.settings.lda);
        if is_due {
            self.fit_topics(state);
        }
        is_due
    }

    /// Fits the topics on the calling thread.
    pub fn fit_topics(&self, state: &State) {
        self.adopt_topics(self.topics().refitted(state, &self.settings));
    }

    /// Refits a ranker on the calling thread, if one is due, and says whether one was.
    pub fn fit_ranker_if_due(&self) -> bool {
        let Some((objective, refit)) = self.trainer.lock().due_refit() else { return false };
        let refitted = refit.run();
        let mut trainer = self.trainer.lock();
        trainer.ranker_mut(objective).install(refitted);
        self.publish_networks(&trainer);
        true
    }

    pub(crate) fn models(&self) -> Arc<Models> {
        self.models.load_full()
    }

    pub(crate) fn forget_reader(&self, reader: ReaderKey) {
        self.profiles.forget(reader);
        self.models.rcu(|models| Models { topics: models.topics.without(reader), ..Models::clone(models) });
    }

    fn publish_networks(&self, trainer: &Trainer) {
        let [reads, clicks] = Objective::ALL.map(|objective| trainer.ranker(objective));
        self.models.rcu(|models| Models {
            topics: models.topics.clone(),
            reads: reads.network().clone(),
            clicks: clicks.is_trained().then(|| clicks.network().clone()),
        });
    }
}
