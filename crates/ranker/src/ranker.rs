use std::collections::VecDeque;
use std::sync::Arc;

use rand::{RngExt, SeedableRng};
use serde::{Deserialize, Serialize};

use crate::features::Columns;
use crate::gradient::Pass;
use crate::trainee::Trainee;
use crate::{Example, Feature, Network, Rng};

const EXAMPLES_PER_STEP: usize = 32;

/// How much a [`Ranker`] remembers and how often it refits.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Settings {
    /// The first refit waits for this many examples.
    pub min_examples: usize,
    /// A refit is due when the examples have grown by a quarter, and at the latest after this many.
    pub refit_every: usize,
    /// The newest examples are kept, up to this many items in all.
    pub max_items: usize,
    /// How many times an example is trained on, on average.
    pub passes: usize,
}

impl Default for Settings {
    fn default() -> Self {
        Self { min_examples: 200, refit_every: 1500, max_items: 1_000_000, passes: 16 }
    }
}

/// How far a [`Ranker`] has come.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Status {
    /// Examples learnt from, ever.
    pub examples: u64,
    /// Refits that have run.
    pub refits: u32,
    /// Refits that beat the network in use and replaced it.
    pub adopted: u32,
    /// The loss of the network in use, on the examples held out from the last refit.
    pub loss: Option<f32>,
}

/// The network in use, and the examples from which to fit a better one.
#[derive(Clone, Debug)]
pub struct Ranker {
    settings: Settings,
    features: Vec<String>,
    network: Arc<Network>,
    trainee: Arc<Trainee>,
    examples: VecDeque<Arc<Example>>,
    items: usize,
    /// Examples since the last refit began.
    fresh: usize,
    status: Status,
    rng: Rng,
}

/// What a [`Ranker`] has learnt: enough for another to score, or to carry on training.
#[derive(Serialize, Deserialize)]
pub struct Learnt {
    features: Vec<String>,
    network: Arc<Network>,
    trainee: Arc<Trainee>,
    status: Status,
    examples: VecDeque<Arc<Example>>,
    fresh: usize,
}

/// One round of training. It holds all that it needs, so it can run on any thread.
pub struct Refit {
    incumbent: Arc<Network>,
    trainee: Trainee,
    examples: Vec<Arc<Example>>,
    held_out: usize,
    steps: usize,
    rng: Rng,
}

/// What a [`Refit`] found.
pub struct Refitted {
    trainee: Trainee,
    loss: f32,
    incumbent_loss: f32,
}

impl Ranker {
    /// A ranker that scores by the features' own weights until it has learnt better.
    pub fn new(features: &[Feature], settings: Settings, seed: u64) -> Self {
        let mut rng = Rng::seed_from_u64(seed);
        let network = Network::new(&Vec::from_iter(features.iter().map(|feature| feature.weight)), &mut rng);
        let trainee = Arc::new(Trainee::new(network.clone()));
        Self {
            settings,
            features: features.iter().map(|feature| feature.name.clone()).collect(),
            network: Arc::new(network),
            trainee,
            examples: VecDeque::new(),
            items: 0,
            fresh: 0,
            status: Status::default(),
            rng,
        }
    }

    /// The network in use.
    pub fn network(&self) -> &Arc<Network> {
        &self.network
    }

    /// How far it has come.
    pub fn status(&self) -> Status {
        self.status
    }

    /// Whether anything has replaced the formula.
    pub fn is_trained(&self) -> bool {
        self.status.adopted > 0
    }

    /// Keeps an example for the next refits.
    pub fn learn(&mut self, example: Example) {
        self.items += example.items();
        self.examples.push_back(Arc::new(example));
        self.fresh += 1;
        self.status.examples += 1;
        while self.items > self.settings.max_items
            && let Some(oldest) = self.examples.pop_front()
        {
            self.items -= oldest.items();
        }
    }

    /// Frees the examples, when another ranker is to do the training.
    pub fn forget_examples(&mut self) {
        (self.examples, self.items, self.fresh) = Default::default();
    }

    /// What it has learnt so far.
    pub fn learnt(&self) -> Learnt {
        Learnt {
            features: self.features.clone(),
            network: self.network.clone(),
            trainee: self.trainee.clone(),
            status: self.status,
            examples: self.examples.clone(),
            fresh: self.fresh,
        }
    }

    /// Takes what another ranker has learnt in place of its own. It keeps its examples if none come with that.
    pub fn adopt(&mut self, mut learnt: Learnt) {
        if learnt.features != self.features {
            learnt.rearrange(&Columns::matching(&learnt.features, &self.features));
        }
        // A formula that was never beaten gives way to ours, which has weights for the new features.
        if learnt.status.adopted > 0 || self.is_trained() {
            self.network = learnt.network;
        }
        self.trainee = learnt.trainee;
        self.status = learnt.status;
        if !learnt.examples.is_empty() {
            self.items = learnt.examples.iter().map(|example| example.items()).sum();
            self.examples = learnt.examples;
            self.fresh = learnt.fresh;
        }
    }

    /// The next refit, if enough has been learnt since the last. Install one before asking for another.
    pub fn due_refit(&mut self) -> Option<Refit> {
        let kept = self.examples.len();
        if kept < self.settings.min_examples.max(2)
            || self.fresh < (kept / 4).clamp(1, self.settings.refit_every.max(1))
        {
            return None;
        }
        let fresh = std::mem::take(&mut self.fresh).min(kept);
        Some(Refit {
            incumbent: Arc::clone(&self.network),
            trainee: Trainee::clone(&self.trainee),
            examples: self.examples.iter().cloned().collect(),
            held_out: fresh.div_ceil(3).min(self.settings.refit_every.max(1)),
            steps: (fresh * self.settings.passes).div_ceil(EXAMPLES_PER_STEP),
            rng: Rng::seed_from_u64(self.rng.random()),
        })
    }

    /// Takes in a refit's result, and adopts its network if that won.
    pub fn install(&mut self, refitted: Refitted) {
        self.status.refits += 1;
        self.status.loss = Some(refitted.loss.min(refitted.incumbent_loss));
        if refitted.loss < refitted.incumbent_loss {
            self.network = Arc::new(refitted.trainee.average.clone());
            self.status.adopted += 1;
        }
        if refitted.loss.is_finite() {
            self.trainee = Arc::new(refitted.trainee);
        }
    }
}

impl Learnt {
    /// The networks alone, which are small.
    pub fn without_examples(self) -> Self {
        Self { examples: VecDeque::new(), fresh: 0, ..self }
    }

    fn rearrange(&mut self, columns: &Columns) {
        self.network = Arc::new(self.network.rearranged(columns));
        self.trainee = Arc::new(self.trainee.rearranged(columns));
        for example in &mut self.examples {
            *example = Arc::new(example.rearranged(columns));
        }
    }
}

impl Refit {
    /// Trains on all but the newest examples, then compares with the network in use on those.
    pub fn run(mut self) -> Refitted {
        let examples: Vec<&Example> = self.examples.iter().map(Arc::as_ref).collect();
        let (older, newest) = examples.split_at(examples.len() - self.held_out);
        for _ in 0..self.steps {
            // The later of two draws, because the newer an example is, the more it is like what comes next.
            let batch: [_; EXAMPLES_PER_STEP] = std::array::from_fn(|_| {
                older[self.rng.random_range(0..older.len()).max(self.rng.random_range(0..older.len()))]
            });
            self.trainee.step(&batch, &mut self.rng);
        }
        let loss_of = |network: &Network| {
            let batches = newest.chunks(EXAMPLES_PER_STEP);
            batches.map(|batch| Pass::forward(network, batch, None).loss).sum::<f32>() / newest.len() as f32
        };
        Refitted {
            loss: loss_of(&self.trainee.average),
            incumbent_loss: loss_of(&self.incumbent),
            trainee: self.trainee,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Table;

    /// The formula is the first feature alone.
    fn features(names: &[&str]) -> Vec<Feature> {
        let feature =
            |(column, &name): (usize, &&str)| Feature { name: name.into(), weight: f32::from(column == 0) };
        names.iter().enumerate().map(feature).collect()
    }

    /// Teaches lists of six items with two features, from which the item with the highest `appeal` is chosen.
    fn teach(ranker: &mut Ranker, lists: usize, appeal: impl Fn(f32, f32) -> f32) {
        let rng = &mut Rng::seed_from_u64(ranker.status.examples);
        for _ in 0..lists {
            let rows: Vec<f32> = (0..12).map(|_| rng.random_range(-2.0..2.0)).collect();
            let appeals: Vec<f32> = rows.chunks(2).map(|row| appeal(row[0], row[1])).collect();
            let is_best = |item: usize| appeals.iter().all(|&other| other <= appeals[item]);
            ranker.learn(Example::new(&Table::new(rows, 2), &[], is_best, rng).unwrap());
        }
    }

    fn refit(ranker: &mut Ranker) {
        let refitted = ranker.due_refit().unwrap().run();
        ranker.install(refitted);
    }

    #[test]
    fn it_learns_what_no_formula_can_say() {
        let mut ranker = Ranker::new(&features(&["a", "b"]), Settings::default(), 1);
        teach(&mut ranker, 1500, |a, b| a * b);
        refit(&mut ranker);
        let scores = ranker.network().score(&Table::new(vec![1.5, 1.5, -1.5, -1.5, 1.5, -1.5, -1.5, 1.5], 2));
        assert!(scores[0].min(scores[1]) > scores[2].max(scores[3]) + 2.0, "{scores:?}");
    }

    #[test]
    fn weights_and_examples_follow_their_names_when_features_come_and_go() {
        let mut old = Ranker::new(&features(&["a", "b"]), Settings::default(), 1);
        teach(&mut old, 600, |_, b| b);
        refit(&mut old);
        let scores = old.network().score(&Table::new(vec![1.0, -1.0, 0.5, 2.0], 2));

        let mut wider = Ranker::new(&features(&["new", "b", "a"]), Settings::default(), 2);
        wider.adopt(old.learnt());
        let carried = wider.network().score(&Table::new(vec![9.0, -1.0, 1.0, -3.0, 2.0, 0.5], 3));
        assert!(scores.iter().zip(&carried).all(|(a, b)| (a - b).abs() < 1e-4), "{scores:?} {carried:?}");

        // With the networks of a ranker that knows nothing, only the examples can teach it.
        let mut narrower = Ranker::new(&features(&["other", "b"]), Settings::default(), 3);
        let untrained = narrower.learnt();
        narrower.adopt(Learnt { fresh: 600, ..wider.learnt() });
        narrower.adopt(untrained);
        refit(&mut narrower);
        let scores = narrower.network().score(&Table::new(vec![0.0, -1.0, 0.0, 1.0], 2));
        assert!(scores[1] > scores[0] + 1.0, "{scores:?}");
    }

    #[test]
    fn a_refit_that_loses_on_the_newest_examples_is_not_adopted() {
        let mut ranker = Ranker::new(&features(&["a", "b"]), Settings::default(), 1);
        teach(&mut ranker, 200, |a, _| -a);
        teach(&mut ranker, 100, |a, _| a);
        refit(&mut ranker);
        assert_eq!((ranker.status().refits, ranker.status().adopted), (1, 0));
    }

    #[test]
    fn it_waits_for_enough_examples_and_keeps_a_bounded_number() {
        let mut ranker =
            Ranker::new(&features(&["a", "b"]), Settings { max_items: 1200, ..Settings::default() }, 1);
        teach(&mut ranker, 199, |a, _| a);
        assert!(ranker.due_refit().is_none());
        teach(&mut ranker, 500, |a, _| a);
        assert_eq!(ranker.examples.len(), 200);
        assert!(ranker.due_refit().is_some());
        assert!(ranker.due_refit().is_none());
    }
}
