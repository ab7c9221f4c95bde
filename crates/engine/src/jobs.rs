//! Fitting, as jobs that can run while the engine goes on answering.

use newsvane_ranker::{Refit, Refitted};
use serde::{Deserialize, Serialize};

use crate::learning::Lesson;
use crate::topics::{Basis, TopicFit, TopicModel};
use crate::{Engine, Method, Model, Signal};

/// A model to fit. It holds all that it needs.
pub struct Job(Work);

/// What a [`Job`] made.
pub struct Fitted(Outcome);

enum Work {
    Topics(Basis, Box<TopicFit>),
    Ranker(Lesson, Box<Refit>),
}

enum Outcome {
    Topics(Basis, Option<Box<TopicModel>>),
    Ranker(Lesson, Box<Refitted>),
}

/// Which models are kept up.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Fitting {
    is_paused: bool,
    skips_topics: bool,
    skips_ranker: bool,
}

impl Fitting {
    pub fn trains_ranker(self) -> bool {
        !self.is_paused && !self.skips_ranker
    }

    fn fits_topics(self) -> bool {
        !self.is_paused && !self.skips_topics
    }
}

impl Job {
    /// What is being fitted.
    pub fn model(&self) -> Model {
        match self.0 {
            Work::Topics(..) => Model::Topics,
            Work::Ranker(..) => Model::Ranker,
        }
    }

    /// Does the work, on the calling thread.
    pub fn run(self) -> Fitted {
        Fitted(match self.0 {
            Work::Topics(basis, fit) => Outcome::Topics(basis, fit.run().map(Box::new)),
            Work::Ranker(lesson, refit) => Outcome::Ranker(lesson, Box::new(refit.run())),
        })
    }
}

impl Engine {
    /// A fit of the topics, if one is due. Gathering its corpus takes a while, so this only reads the engine.
    /// Install its result before asking for another.
    pub fn due_topics(&self) -> Option<Job> {
        (self.fitting.fits_topics() && self.topics.is_due(self.clock, &self.settings.lda))
            .then(|| self.topics_job())
    }

    /// A refit of a ranker, if one is due. Install its result before asking for another.
    pub fn due_ranker(&mut self) -> Option<Job> {
        let (lesson, refit) = self.fitting.trains_ranker().then(|| self.learning.due_refit())??;
        Some(Job(Work::Ranker(lesson, Box::new(refit))))
    }

    /// Swaps in a fitted model, whole.
    pub fn install(&mut self, fitted: Fitted) {
        match fitted.0 {
            Outcome::Topics(basis, model) => {
                self.topics.note_fit(basis);
                if let Some(model) = model {
                    self.topics.model = Some(*model);
                    self.catalogue.forget_topics();
                }
            }
            Outcome::Ranker(lesson, refitted) => self.learning.ranker_mut(lesson).install(*refitted),
        }
    }

    /// Runs every fit that is due, on the calling thread.
    pub fn fit_due(&mut self) {
        while let Some(job) = self.due_topics().or_else(|| self.due_ranker()) {
            self.install(job.run());
        }
    }

    /// Fits the topics whether or not they are due.
    pub fn fit_topics_now(&mut self) {
        let fitted = self.topics_job().run();
        self.install(fitted);
    }

    /// Stops or resumes all fitting. Counts, links and readers' interests stay live.
    pub fn set_learning(&mut self, is_on: bool) {
        self.fitting.is_paused = !is_on;
    }

    /// Keeps up only the models that these methods use.
    pub fn fit_only_for(&mut self, methods: &[Method]) {
        let blends = methods.contains(&Method::Blend);
        let blends_topics = blends && !self.settings.blend.without.contains(&Signal::Topics);
        self.fitting.skips_ranker = !blends;
        self.fitting.skips_topics =
            !(blends_topics || methods.contains(&Method::Lda) || methods.contains(&Method::LdaCf));
    }

    fn topics_job(&self) -> Job {
        Job(Work::Topics(self.topics.basis(self.clock), Box::new(TopicFit::new(self))))
    }
}
