//! Multiple topic tracking (Chen Hong and Chen Wei, 2011, doi 10.3724/SP.J.1087.2011.02426).

use newsvane_records::Timestamp;
use newsvane_text::Vector;

use super::{Feedback, VectorSet, Verdict};
use crate::math::{DAY, halved};
use crate::settings::Mtt;

/// A reader's several interests.
#[derive(Clone, Debug)]
pub(crate) struct Interests {
    pub vectors: VectorSet,
    /// By place in `vectors`. A dropped interest leaves its place to the next new one.
    records: Vec<Option<Interest>>,
    half_life: f64,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Interest {
    pub recommended: u32,
    /// Of those recommended.
    pub picked: u32,
    /// The articles that it is made of.
    pub reads: u32,
    pub last_read: Timestamp,
    /// Effect times decay, as of the reader's latest read. Later, every interest has lost the same share.
    pub strength: f32,
    decay: f32,
}

/// The interest that scores an article highest.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Match {
    pub place: usize,
    pub cosine: f32,
    /// As of the reader's latest read.
    pub score: f32,
}

impl Interest {
    /// The share of its recommendations that were read, starting from a half.
    pub fn effect(&self) -> f32 {
        (self.picked + 1) as f32 / (self.recommended + 2) as f32
    }
}

impl Interests {
    /// Follows a reader's feedback, oldest first.
    pub fn track<'a>(feedback: impl Iterator<Item = Feedback<'a>> + Clone, settings: &Mtt) -> Self {
        let mut interests = Self::new(feedback.clone(), settings);
        for each in feedback {
            interests.learn(each, settings);
        }
        interests
    }

    /// What each tracked interest is about, by place: the sum of its reads alone.
    ///
    /// Skips wear away the words that an interest's articles share, which are the ones that name it.
    pub fn subjects<'a>(feedback: impl Iterator<Item = Feedback<'a>> + Clone, settings: &Mtt) -> VectorSet {
        let mut interests = Self::new(feedback.clone(), settings);
        let mut subjects = VectorSet::new(settings.max_interests + 1, feedback.clone());
        for each in feedback {
            let Some(place) = interests.learn(each, settings) else { continue };
            if interests.records[place].is_none_or(|interest| interest.reads == 1) {
                subjects.clear(place);
            }
            subjects.add(place, each.verdict.strength(), each.vector);
        }
        subjects
    }

    /// Each interest with its place.
    pub fn iter(&self) -> impl Iterator<Item = (usize, &Interest)> {
        self.records.iter().enumerate().filter_map(|(place, record)| Some((place, record.as_ref()?)))
    }

    pub fn best_match(&self, vector: &Vector) -> Option<Match> {
        self.best_of(&self.vectors.cosines(vector))
    }

    /// What is left at `now` of a strength or a score.
    pub fn decay_since_last_read(&self, now: Timestamp) -> f32 {
        // The floor keeps an old log's scores apart from zero, and so in order.
        halved(now.seconds_since(self.last_read()), self.half_life).max(1e-20) as f32
    }

    fn new<'a>(feedback: impl Iterator<Item = Feedback<'a>> + Clone, settings: &Mtt) -> Self {
        let reads = feedback.clone().filter(|each| each.verdict.is_for() && !each.vector.is_empty()).count();
        Self {
            vectors: VectorSet::new(reads.min(settings.max_interests + 1), feedback),
            records: Vec::new(),
            half_life: settings.half_life_days * DAY,
        }
    }

    /// Returns the place of the interest that a read went to.
    fn learn(&mut self, Feedback { vector, time, verdict }: Feedback<'_>, settings: &Mtt) -> Option<usize> {
        if vector.is_empty() {
            return None;
        }
        let cosines = self.vectors.cosines(vector);
        if matches!(verdict, Verdict::Picked | Verdict::Skipped | Verdict::Disliked)
            && let Some(credited) = self.best_of(&cosines).filter(|best| best.score > 0.0)
            && let Some(interest) = &mut self.records[credited.place]
        {
            interest.recommended += 1;
            interest.picked += u32::from(verdict.is_for());
            interest.strength = interest.effect() * interest.decay;
        }
        let closest = self.iter().map(|(place, _)| place).max_by(|&a, &b| cosines[a].total_cmp(&cosines[b]));
        let closest = closest.filter(|&place| cosines[place] >= settings.t_min);
        let reinforced = verdict.is_for().then(|| closest.unwrap_or_else(|| self.vacant_place()));
        if let Some(place) = reinforced {
            self.reinforce(place, verdict.strength(), vector, time);
            self.weigh();
        } else if let Some(place) = closest {
            self.vectors.add(place, -settings.gamma * verdict.strength(), vector);
        }
        if self.iter().count() > settings.max_interests {
            self.drop_weakest();
        }
        reinforced
    }

    fn reinforce(&mut self, place: usize, factor: f32, vector: &Vector, time: Timestamp) {
        self.vectors.add(place, factor, vector);
        self.records.resize(self.records.len().max(place + 1), None);
        let interest = self.records[place].get_or_insert(Interest {
            recommended: 0,
            picked: 0,
            reads: 0,
            last_read: time,
            strength: 0.0,
            decay: 1.0,
        });
        interest.reads += 1;
        interest.last_read = time;
    }

    fn weigh(&mut self) {
        let (now, half_life) = (self.last_read(), self.half_life);
        for interest in self.records.iter_mut().flatten() {
            interest.decay = ((interest.last_read.seconds_since(now) / half_life) as f32).exp2();
            interest.strength = interest.effect() * interest.decay;
        }
    }

    fn drop_weakest(&mut self) {
        if let Some((place, _)) = self.iter().min_by(|a, b| a.1.strength.total_cmp(&b.1.strength)) {
            self.records[place] = None;
            self.vectors.clear(place);
            self.weigh();
        }
    }

    fn best_of(&self, cosines: &[f32]) -> Option<Match> {
        let matches = self.iter().map(|(place, interest)| Match {
            place,
            cosine: cosines[place],
            score: cosines[place] * interest.strength,
        });
        matches.max_by(|a, b| a.score.total_cmp(&b.score))
    }

    fn vacant_place(&self) -> usize {
        self.records.iter().position(Option::is_none).unwrap_or(self.records.len())
    }

    fn last_read(&self) -> Timestamp {
        self.iter().map(|(_, interest)| interest.last_read).max().unwrap_or(Timestamp::MIN)
    }
}

#[cfg(test)]
mod tests {
    use super::super::feedback::tests::{assert_near, on_day, vector};
    use super::*;

    fn track(history: &[(&Vector, i64, Verdict)], settings: Mtt) -> Interests {
        Interests::track(
            history.iter().map(|&(vector, day, verdict)| on_day(vector, day, verdict)),
            &settings,
        )
    }

    #[test]
    fn a_read_joins_the_closest_interest_or_starts_one() {
        let (oil, oil_gas, chess) = (vector("oil"), vector("oil:3 gas:4"), vector("chess"));
        let interests =
            track(&[&oil, &chess, &oil_gas].map(|read| (read, 0, Verdict::Found)), Mtt::default());
        assert_eq!(interests.iter().map(|(_, interest)| interest.reads).collect::<Vec<_>>(), [2, 1]);
        // p = (1, 0) + (0.6, 0.8), and a new interest's effect is a half.
        let best = interests.best_match(&vector("gas")).unwrap();
        assert_near(best.cosine, 0.8 / 1.6f32.hypot(0.8));
        assert_near(best.score, 0.5 * best.cosine);
    }

    #[test]
    fn a_read_below_t_min_starts_an_interest() {
        let (oil, oil_gas) = (vector("oil"), vector("oil:3 gas:4"));
        let history = [&oil, &oil_gas].map(|read| (read, 0, Verdict::Found));
        assert_eq!(track(&history, Mtt { t_min: 0.61, ..Mtt::default() }).iter().count(), 2);
        assert_eq!(track(&history, Mtt { t_min: 0.59, ..Mtt::default() }).iter().count(), 1);
    }

    #[test]
    fn a_skip_subtracts_gamma_times_the_article_and_a_dislike_twice_that() {
        let (oil, oil_gas) = (vector("oil"), vector("oil:3 gas:4"));
        for (verdict, p) in [(Verdict::Skipped, (0.7f32, -0.4)), (Verdict::Disliked, (0.4, -0.8))] {
            let interests = track(&[(&oil, 0, Verdict::Found), (&oil_gas, 0, verdict)], Mtt::default());
            assert_near(interests.best_match(&oil).unwrap().score, p.0 / p.0.hypot(p.1) / 3.0);
        }
    }

    #[test]
    fn a_skip_far_from_every_interest_changes_nothing() {
        let (oil, chess) = (vector("oil"), vector("chess"));
        let interests = track(&[(&oil, 0, Verdict::Found), (&chess, 0, Verdict::Skipped)], Mtt::default());
        assert_eq!(interests.iter().count(), 1);
        assert_near(interests.best_match(&oil).unwrap().score, 0.5);
    }

    #[test]
    fn effect_is_reads_plus_one_over_recommendations_plus_two() {
        let oil = vector("oil");
        let verdicts = [Verdict::Found, Verdict::Picked, Verdict::Picked, Verdict::Skipped];
        let interests = track(&verdicts.map(|verdict| (&oil, 0, verdict)), Mtt::default());
        assert_near(interests.best_match(&oil).unwrap().score, 3.0 / 5.0);
    }

    #[test]
    fn the_interest_that_scores_highest_is_credited_though_another_is_closer() {
        let (oil, gas, both) = (vector("oil"), vector("gas"), vector("oil:4 gas:3"));
        let history = [(&oil, 0, Verdict::Found), (&gas, 90, Verdict::Found), (&both, 90, Verdict::Picked)];
        let interests = track(&history, Mtt::default());
        let counts: Vec<_> =
            interests.iter().map(|(_, interest)| (interest.picked, interest.reads)).collect();
        assert_eq!(counts, [(0, 2), (1, 1)]);
    }

    #[test]
    fn an_interest_halves_with_each_half_life_since_its_last_read() {
        let (oil, chess) = (vector("oil"), vector("chess"));
        let interests = track(&[(&oil, 0, Verdict::Found), (&chess, 90, Verdict::Found)], Mtt::default());
        let decay = interests.decay_since_last_read(Timestamp::from_seconds(180 * 86_400));
        assert_near(interests.best_match(&oil).unwrap().score * decay, 0.5 * 0.25);
        assert_near(interests.best_match(&chess).unwrap().score * decay, 0.5 * 0.5);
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
        let interests = track(&history, Mtt { max_interests: 2, ..Mtt::default() });
        let is_kept =
            [&oil, &chess, &opera].map(|subject| interests.best_match(subject).unwrap().score > 0.0);
        assert_eq!(is_kept, [true, false, true]);
    }
}
