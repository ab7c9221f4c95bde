//! What a reader's articles mean: summed at two distances in time, gathered into themes, and one by one.

use std::sync::Arc;

use smallvec::SmallVec;

use super::Feedback;
use super::words::{RECENT_FADING, SLOW_FADING};
use crate::math::{add_scaled, dot};
use crate::meaning::{Direction, Sketch, Space};

/// The latest reads, and as many skips, that are remembered one by one.
const REMEMBERED: usize = 32;
const MAX_THEMES: usize = 8;
/// A read joins a theme that is this close, and otherwise starts one.
const JOINS_THEME: f32 = 0.25;

/// A clone shares its vectors.
#[derive(Clone, Debug, Default)]
pub(crate) struct Meanings {
    recent_reads: Sum,
    many_reads: Sum,
    passed_over: Sum,
    themes: Vec<Theme>,
    /// Oldest first.
    pub reads: Vec<Sketch>,
    pub skips: Vec<Sketch>,
}

/// An interest, by meaning.
#[derive(Clone, Debug, Default)]
struct Theme {
    sum: Sum,
    /// Its reads, fading with each read of any theme.
    strength: f32,
}

#[derive(Clone, Debug, Default)]
struct Sum {
    vector: Arc<Vec<f32>>,
    length: f32,
}

/// The same, made ready to be compared with many articles.
#[derive(Debug, Default)]
pub(crate) struct Directions {
    pub recent_reads: Option<Direction>,
    pub many_reads: Option<Direction>,
    pub passed_over: Option<Direction>,
    /// Each with its share of the reader's attention, the largest first.
    pub themes: SmallVec<[(Direction, f32); 2]>,
}

impl Meanings {
    pub fn learn(&mut self, &Feedback { meaning, verdict, .. }: &Feedback<'_>, space: &Space) {
        let Some(meaning) = meaning else { return };
        let (vector, weight) = (space.unit(meaning), verdict.strength());
        if verdict.is_for() {
            self.recent_reads.add(RECENT_FADING, weight, &vector);
            self.many_reads.add(SLOW_FADING, weight, &vector);
            self.join_theme(weight, &vector);
            remember(&mut self.reads, meaning.sketch);
        } else {
            self.passed_over.add(SLOW_FADING, weight, &vector);
            remember(&mut self.skips, meaning.sketch);
        }
    }

    pub fn directions(&self, space: &Space) -> Directions {
        let total: f32 = self.themes.iter().map(|theme| theme.strength).sum();
        let theme = |theme: &Theme| Some((space.direction(&theme.sum.vector)?, theme.strength / total));
        let mut themes = SmallVec::from_iter(self.themes.iter().filter_map(theme));
        themes.sort_by(|a: &(Direction, f32), b| b.1.total_cmp(&a.1));
        Directions {
            recent_reads: space.direction(&self.recent_reads.vector),
            many_reads: space.direction(&self.many_reads.vector),
            passed_over: space.direction(&self.passed_over.vector),
            themes,
        }
    }

    /// About how much memory it takes, with its directions.
    pub fn bytes(&self) -> usize {
        let sketches = size_of_val(&self.reads[..]) + size_of_val(&self.skips[..]);
        6 * self.many_reads.vector.len() * (3 + self.themes.len()) + sketches
    }

    fn join_theme(&mut self, weight: f32, vector: &[f32]) {
        self.themes.iter_mut().for_each(|theme| theme.strength *= SLOW_FADING);
        let cosines = self.themes.iter().map(|theme| theme.sum.cosine(vector)).enumerate();
        let closest = cosines.max_by(|a, b| a.1.total_cmp(&b.1)).filter(|&(_, cosine)| cosine >= JOINS_THEME);
        let position = closest.map_or_else(|| self.start_theme(), |(position, _)| position);
        let theme = &mut self.themes[position];
        theme.sum.add(SLOW_FADING, weight, vector);
        theme.strength += weight;
    }

    fn start_theme(&mut self) -> usize {
        if self.themes.len() == MAX_THEMES {
            let strengths = self.themes.iter().map(|theme| theme.strength).enumerate();
            let weakest = strengths.min_by(|a, b| a.1.total_cmp(&b.1)).map_or(0, |(position, _)| position);
            self.themes.remove(weakest);
        }
        self.themes.push(Theme::default());
        self.themes.len() - 1
    }
}

impl Sum {
    fn add(&mut self, fading: f32, weight: f32, added: &[f32]) {
        let vector = Arc::make_mut(&mut self.vector);
        vector.resize(added.len(), 0.0);
        vector.iter_mut().for_each(|number| *number *= fading);
        add_scaled(vector, weight, added);
        self.length = dot(vector, vector).sqrt();
    }

    fn cosine(&self, unit: &[f32]) -> f32 {
        dot(&self.vector, unit) / self.length.max(f32::MIN_POSITIVE)
    }
}

fn remember<T>(latest: &mut Vec<T>, one: T) {
    if latest.len() == REMEMBERED {
        latest.remove(0);
    }
    latest.push(one);
}
