//! Models as they pass from the engine that fits them to others with the same settings.

use newsvane_ranker::Learnt;
use serde::{Deserialize, Serialize};

use crate::Engine;
use crate::learning::Lesson;
use crate::topics::Topics;

const LESSONS: [Lesson; 2] = [Lesson::Reads, Lesson::Lists];

/// Something that is fitted.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Model {
    /// The topics of `lda`, which `blend` uses too.
    Topics,
    /// `blend`'s rankers.
    Ranker,
}

/// What [`Engine::publish`] serialises. It holds all that another engine needs to take over the fitting.
#[derive(Deserialize)]
#[serde(transparent)]
pub struct Published(State<Box<Topics>>);

#[derive(Serialize, Deserialize)]
enum State<T> {
    Topics(T),
    Rankers([Learnt; 2]),
}

impl Model {
    /// Every model.
    pub const ALL: [Self; 2] = [Self::Topics, Self::Ranker];

    /// Its name in logs and in the store.
    pub fn name(self) -> &'static str {
        match self {
            Self::Topics => "topics",
            Self::Ranker => "ranker",
        }
    }
}

impl Engine {
    /// A model as it stands, to be read back as a [`Published`].
    pub fn publish(&self, model: Model) -> impl Serialize {
        match model {
            Model::Topics => State::Topics(&self.topics),
            Model::Ranker => State::Rankers(LESSONS.map(|lesson| self.learning.ranker(lesson).learnt())),
        }
    }

    /// Swaps in another engine's model, whole.
    pub fn adopt(&mut self, published: Published) {
        match published.0 {
            State::Topics(topics) => {
                self.topics = *topics;
                self.catalogue.forget_topics();
            }
            State::Rankers(rankers) => {
                for (lesson, learnt) in LESSONS.into_iter().zip(rankers) {
                    self.learning.ranker_mut(lesson).adopt(learnt);
                }
            }
        }
    }

    /// Leaves fitting to another engine: stops gathering examples, and frees those gathered.
    pub fn leave_fitting(&mut self) {
        self.set_learning(false);
        LESSONS.into_iter().for_each(|lesson| self.learning.ranker_mut(lesson).forget_examples());
    }
}
