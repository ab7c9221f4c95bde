//! Multiple topic tracking (Chen Hong and Chen Wei, 2011, doi 10.3724/SP.J.1087.2011.02426).

use newsvane_records::Timestamp;
use newsvane_text::Vector;

use super::vector_set::PerVector;
use super::{Feedback, TermSum, VectorSet};
use crate::math::{DAY, halved};
use crate::readers::Verdict;
use crate::settings::Mtt;

/// A reader's several interests.
#[derive(Clone, Debug, Default)]
pub(crate) struct Interests {
    pub all: Vec<Interest>,
    /// Whether each keeps its [`subject`](Interest::subject), which only a description of the reader needs.
    keeps_subjects: bool,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Interest {
    pub vector: TermSum,
    /// The sum of its reads alone. Skips wear away the words that its articles share, which are the ones that name it.
    pub subject: TermSum,
    pub recommended: u32,
    /// Of those recommended.
    pub clicked: u32,
    /// The articles that it is made of.
    pub reads: u32,
    pub last_read: Timestamp,
    /// As of the reader's latest read. Later, every interest has lost the same share.
    decay: f32,
}

/// Interests, made ready to be compared with many articles.
#[derive(Debug)]
pub(crate) struct Matcher {
    pub interests: Interests,
    vectors: VectorSet,
    strengths: PerVector,
}

/// The interest that scores an article highest.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Match {
    pub interest: usize,
    pub cosine: f32,
    /// As of the reader's latest read.
    pub score: f32,
}

impl Interest {
    /// The share of its recommendations that were read, starting from a half.
    pub fn effect(&self) -> f32 {
        (self.clicked + 1) as f32 / (self.recommended + 2) as f32
    }

    /// Effect times decay, as of the reader's latest read.
    pub fn strength(&self) -> f32 {
        self.effect() * self.decay
    }
}

impl Interests {
    /// Follows a reader's feedback, oldest first.
    pub fn track<'a>(feedback: impl Iterator<Item = Feedback<'a>>, settings: &Mtt) -> Self {
        let mut interests = Self { keeps_subjects: true, ..Self::default() };
        feedback.for_each(|each| interests.learn(&each, settings));
        interests
    }

    pub fn learn(&mut self, &Feedback { vector, time, verdict, .. }: &Feedback<'_>, settings: &Mtt) {
        if vector.is_empty() {
            return;
        }
        let article = VectorSet::of_vector(vector);
        let cosine =
            |interest: &Interest| article.products(interest.vector.terms())[0] * interest.vector.scale();
        let cosines = PerVector::from_iter(self.all.iter().map(cosine));
        if matches!(verdict, Verdict::Clicked | Verdict::Skipped | Verdict::Disliked)
            && let Some(credited) = best_match(&cosines, self.all.iter().map(Interest::strength))
            && credited.score > 0.0
        {
            let interest = &mut self.all[credited.interest];
            interest.recommended += 1;
            interest.clicked += u32::from(verdict.is_for());
        }
        let closest = (0..cosines.len()).max_by(|&a, &b| cosines[a].total_cmp(&cosines[b]));
        let closest = closest.filter(|&closest| cosines[closest] >= settings.t_min);
        if verdict.is_for() {
            self.reinforce(closest, verdict.strength(), vector, time, settings);
        } else if let Some(closest) = closest {
            self.all[closest].vector.add(1.0, -settings.gamma * verdict.strength(), vector, settings.terms);
        }
    }

    /// What is left at `now` of a strength or a score.
    pub fn decay_since_last_read(&self, now: Timestamp, settings: &Mtt) -> f32 {
        // The floor keeps an old log's scores apart from zero, and so in order.
        halved(now.seconds_since(self.last_read()), settings.half_life_days * DAY).max(1e-20) as f32
    }

    /// Adds a read to an interest, or starts one with it.
    fn reinforce(
        &mut self,
        closest: Option<usize>,
        factor: f32,
        vector: &Vector,
        time: Timestamp,
        settings: &Mtt,
    ) {
        let position = closest.unwrap_or_else(|| {
            self.all.push(Interest::default());
            self.all.len() - 1
        });
        let interest = &mut self.all[position];
        interest.vector.add(1.0, factor, vector, settings.terms);
        if self.keeps_subjects {
            interest.subject.add(1.0, factor, vector, settings.terms);
        }
        interest.reads += 1;
        interest.last_read = time;
        self.decay(settings);
        if self.all.len() > settings.max_interests {
            let strengths = self.all.iter().map(Interest::strength).enumerate();
            let weakest = strengths.min_by(|a, b| a.1.total_cmp(&b.1)).map_or(0, |(position, _)| position);
            self.all.remove(weakest);
            self.decay(settings);
        }
    }

    fn decay(&mut self, settings: &Mtt) {
        let (now, half_life) = (self.last_read(), settings.half_life_days * DAY);
        for interest in &mut self.all {
            interest.decay = ((interest.last_read.seconds_since(now) / half_life) as f32).exp2();
        }
    }

    fn last_read(&self) -> Timestamp {
        self.all.iter().map(|interest| interest.last_read).max().unwrap_or(Timestamp::MIN)
    }
}

impl Matcher {
    pub fn new(interests: Interests) -> Self {
        Self {
            vectors: VectorSet::of_sums(interests.all.iter().map(|interest| &interest.vector)),
            strengths: interests.all.iter().map(Interest::strength).collect(),
            interests,
        }
    }

    pub fn best_match(&self, vector: &Vector) -> Option<Match> {
        best_match(&self.vectors.products(vector), self.strengths.iter().copied())
    }
}

fn best_match(cosines: &[f32], strengths: impl Iterator<Item = f32>) -> Option<Match> {
    let matches = cosines.iter().zip(strengths).enumerate();
    let matches =
        matches.map(|(interest, (&cosine, strength))| Match { interest, cosine, score: cosine * strength });
    matches.reduce(|best, next| std::hint::select_unpredictable(next.score >= best.score, next, best))
}

#[cfg(test)]
mod tests {
    use super::super::history::tests::{assert_near, on_day, vector};
    use super::*;

    fn track(history: &[(&Vector, i64, Verdict)], settings: Mtt) -> Matcher {
        let feedback = history.iter().map(|&(vector, day, verdict)| on_day(vector, day, verdict));
        Matcher::new(Interests::track(feedback, &settings))
    }

    #[test]
    fn a_read_joins_the_closest_interest_or_starts_one() {
        let (oil, oil_gas, chess) = (vector("oil"), vector("oil:3 gas:4"), vector("chess"));
        let tracked = track(&[&oil, &chess, &oil_gas].map(|read| (read, 0, Verdict::Found)), Mtt::default());
        assert_eq!(tracked.interests.all.iter().map(|interest| interest.reads).collect::<Vec<_>>(), [2, 1]);
        // p = (1, 0) + (0.6, 0.8), and a new interest's effect is a half.
        let best = tracked.best_match(&vector("gas")).unwrap();
        assert_near(best.cosine, 0.8 / 1.6f32.hypot(0.8));
        assert_near(best.score, 0.5 * best.cosine);
    }

    #[test]
    fn a_read_below_t_min_starts_an_interest() {
        let (oil, oil_gas) = (vector("oil"), vector("oil:3 gas:4"));
        let history = [&oil, &oil_gas].map(|read| (read, 0, Verdict::Found));
        assert_eq!(track(&history, Mtt { t_min: 0.61, ..Mtt::default() }).interests.all.len(), 2);
        assert_eq!(track(&history, Mtt { t_min: 0.59, ..Mtt::default() }).interests.all.len(), 1);
    }

    #[test]
    fn a_skip_subtracts_gamma_times_the_article_and_a_dislike_twice_that() {
        let (oil, oil_gas) = (vector("oil"), vector("oil:3 gas:4"));
        for (verdict, p) in [(Verdict::Skipped, (0.7f32, -0.4)), (Verdict::Disliked, (0.4, -0.8))] {
            let tracked = track(&[(&oil, 0, Verdict::Found), (&oil_gas, 0, verdict)], Mtt::default());
            assert_near(tracked.best_match(&oil).unwrap().score, p.0 / p.0.hypot(p.1) / 3.0);
        }
    }

    #[test]
    fn a_skip_far_from_every_interest_changes_nothing() {
        let (oil, chess) = (vector("oil"), vector("chess"));
        let tracked = track(&[(&oil, 0, Verdict::Found), (&chess, 0, Verdict::Skipped)], Mtt::default());
        assert_eq!(tracked.interests.all.len(), 1);
        assert_near(tracked.best_match(&oil).unwrap().score, 0.5);
    }

    #[test]
    fn effect_is_reads_plus_one_over_recommendations_plus_two() {
        let oil = vector("oil");
        let verdicts = [Verdict::Found, Verdict::Clicked, Verdict::Clicked, Verdict::Skipped];
        let tracked = track(&verdicts.map(|verdict| (&oil, 0, verdict)), Mtt::default());
        assert_near(tracked.best_match(&oil).unwrap().score, 3.0 / 5.0);
    }

    #[test]
    fn the_interest_that_scores_highest_is_credited_though_another_is_closer() {
        let (oil, gas, both) = (vector("oil"), vector("gas"), vector("oil:4 gas:3"));
        let history = [(&oil, 0, Verdict::Found), (&gas, 90, Verdict::Found), (&both, 90, Verdict::Clicked)];
        let tracked = track(&history, Mtt::default());
        let counts: Vec<_> =
            tracked.interests.all.iter().map(|interest| (interest.clicked, interest.reads)).collect();
        assert_eq!(counts, [(0, 2), (1, 1)]);
    }

    #[test]
    fn an_interest_halves_with_each_half_life_since_its_last_read() {
        let (oil, chess) = (vector("oil"), vector("chess"));
        let tracked = track(&[(&oil, 0, Verdict::Found), (&chess, 90, Verdict::Found)], Mtt::default());
        let decay =
            tracked.interests.decay_since_last_read(Timestamp::from_seconds(180 * 86_400), &Mtt::default());
        assert_near(tracked.best_match(&oil).unwrap().score * decay, 0.5 * 0.25);
        assert_near(tracked.best_match(&chess).unwrap().score * decay, 0.5 * 0.5);
    }

    #[test]
    fn one_interest_too_many_drops_the_lowest_effect_times_decay() {
        let (oil, chess, opera) = (vector("oil"), vector("chess"), vector("opera"));
        let history = [
            (&oil, 0, Verdict::Found),
            (&chess, 1, Verdict::Found),
            (&chess, 1, Verdict::Skipped),
            (&opera, 2, Verdict::Found),
        ];
        let tracked = track(&history, Mtt { max_interests: 2, ..Mtt::default() });
        let is_kept = [&oil, &chess, &opera].map(|subject| tracked.best_match(subject).unwrap().score > 0.0);
        assert_eq!(is_kept, [true, false, true]);
    }
}
