use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::Signal;
use crate::math::MINUTE;

/// Declares a table of the settings file, with each setting's default beside it.
macro_rules! table {
    ($(#[$doc:meta])* $table:ident { $($(#[$about:meta])* $name:ident: $type:ty = $default:expr,)* }) => {
        $(#[$doc])*
        #[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
        #[serde(default, deny_unknown_fields)]
        pub struct $table {
            $($(#[$about])* pub $name: $type,)*
        }

        impl Default for $table {
            fn default() -> Self {
                Self { $($name: $default,)* }
            }
        }
    };
}

table! {
    /// Every parameter of the engine.
    Settings {
        /// The seed of every random choice.
        seed: u64 = 1,
        /// Which articles can be recommended.
        live: Live = Live::default(),
        /// How much is kept about readers.
        readers: Readers = Readers::default(),
        /// How articles become vectors.
        text: Text = Text::default(),
        /// How reads and impressions are counted.
        crowd: Crowd = Crowd::default(),
        /// Multiple topic tracking.
        mtt: Mtt = Mtt::default(),
        /// Topics and their drift.
        lda: Lda = Lda::default(),
        /// The default method.
        blend: Blend = Blend::default(),
        /// The training of `blend`'s ranker.
        ranker: newsvane_ranker::Settings = newsvane_ranker::Settings::default(),
    }
}

table! {
    /// Which articles can be recommended.
    Live {
        /// An article is live for this long after it was last published, shown or read.
        days: f64 = 30.0,
        /// This many of the most recently active articles stay live, however old they are.
        min_articles: usize = 2_000,
        /// No more than about this many are live.
        max_articles: usize = 100_000,
    }
}

table! {
    /// How much is kept about readers.
    Readers {
        /// A reader's interests come from about this many of their last reads and opinions, and half as many skips.
        history: usize = 1_000,
        /// The most readers in memory. The others are loaded when they return.
        max_cached: usize = 500_000,
        /// The most pairs of a reader and an article in memory.
        max_contacts: usize = 10_000_000,
    }
}

table! {
    /// How articles become vectors.
    Text {
        /// An article's vector has its heaviest terms, up to this many.
        terms: usize = 64,
    }
}

table! {
    /// How reads and impressions are counted.
    Crowd {
        /// The half-life of a read in `trending`. The crowd's other time scales are multiples of it.
        half_life_hours: f64 = 1.0,
        /// A pause this long ends a visit.
        visit_minutes: f64 = 30.0,
        /// A reader who reads more articles a day than this counts for less and less.
        crawler_reads_per_day: f32 = 100.0,
        /// A read is linked to this many of the reader's reads before it.
        linked_reads: usize = 8,
    }
}

table! {
    /// Multiple topic tracking.
    Mtt {
        /// The least cosine at which an article belongs to an interest.
        t_min: f32 = 0.05,
        /// How far a skipped article pushes its interest away. `rocchio` uses it too.
        gamma: f32 = 0.5,
        /// The most interests that a reader has.
        max_interests: usize = 20,
        /// An interest keeps at least this many of its heaviest terms.
        terms: usize = 192,
        /// The half-life of an interest that is not read.
        half_life_days: f64 = 90.0,
    }
}

table! {
    /// Topics and their drift.
    Lda {
        /// The number of topics.
        topics: usize = 50,
        /// The prior on a document's topics.
        alpha: f32 = 0.12,
        /// The prior on a topic's tokens.
        beta: f32 = 0.01,
        /// Sweeps of the sampler in one fit.
        iterations: usize = 100,
        /// What a window of reading is made of.
        tokens: Tokens = Tokens::Words,
        /// An article stands for its heaviest words, up to this many.
        words_per_article: usize = 32,
        /// The length of a window.
        window_hours: f64 = 24.0,
        /// Lambda: a window's weight is `exp(-decay * windows ago)`.
        decay: f64 = 0.5,
        /// The number of neighbours.
        neighbours: usize = 30,
        /// Whether a candidate's score is multiplied by the summed similarity of the neighbours who read it.
        votes: bool = true,
        /// The method `lda` chooses among this many of the newest articles.
        max_articles: usize = 10_000,
        /// A fit uses the newest reads, up to this many tokens.
        max_tokens: usize = 400_000,
        /// The topics are refitted this often, and sooner while the data is growing fast.
        refit_hours: f64 = 24.0,
    }
}

table! {
    /// The default method.
    Blend {
        /// The number of articles that are scored for a list.
        candidates: usize = 120,
        /// The least cosine at which articles from two sources are one story.
        story_cosine: f32 = 0.6,
        /// How strongly a list is spread over sources and interests; 0 turns that off.
        spread: f32 = 1.0,
        /// The share of lists whose last place goes to a new article that few have seen.
        explore: f32 = 0.05,
        /// Up to this many readers, each gets a word model of their own.
        small_crowd: usize = 100,
        /// The most reads, and the most shown lists, that the ranker learns from in an hour.
        examples_per_hour: f64 = 1_200.0,
        /// Signals to leave out.
        without: Vec<Signal> = Vec::new(),
    }
}

/// What LDA takes as the tokens of a window.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Tokens {
    /// The words of the articles read. A log without text uses articles all the same.
    Words,
    /// The articles themselves.
    Articles,
}

/// A setting that does not exist or cannot have the value given.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("setting {name}: {problem}")]
pub struct InvalidSetting {
    name: String,
    problem: String,
}

impl Crowd {
    /// The pause that ends a session, in seconds.
    pub(crate) fn session_gap(&self) -> f64 {
        self.visit_minutes * MINUTE
    }
}

impl Settings {
    /// The settings that a [`State`](crate::State) depends on. Variants that agree on them can share an engine.
    pub fn shared(&self) -> Value {
        json!([self.live, self.text, self.crowd, self.blend.story_cosine, self.lda.max_tokens])
    }

    /// The settings that fitted [`Topics`](crate::Topics) depend on.
    pub fn of_topics(&self) -> Value {
        let Lda { topics, alpha, beta, iterations, tokens, words_per_article, window_hours, decay, .. } =
            self.lda;
        json!([
            self.shared(),
            self.seed,
            topics,
            alpha,
            beta,
            iterations,
            tokens,
            words_per_article,
            window_hours,
            decay
        ])
    }

    /// The settings that the rankers' examples and training depend on.
    pub fn of_training(&self) -> Value {
        let Blend { candidates, small_crowd, examples_per_hour, without, .. } = &self.blend;
        let features = json!([self.shared(), self.readers.history, self.mtt, small_crowd, without]);
        json!([features, self.seed, self.ranker, candidates, examples_per_hour])
    }

    /// The same settings with no live window and no bound on readers, for experiments on a whole log.
    pub fn unbounded(mut self) -> Self {
        let unlimited = u32::MAX as usize;
        self.live = Live { days: 1e7, min_articles: unlimited, max_articles: unlimited };
        (self.readers.max_cached, self.readers.max_contacts) = (unlimited, unlimited);
        (self.lda.max_tokens, self.lda.max_articles) = (unlimited, unlimited);
        self
    }

    /// Changes one setting by its dotted name, such as `lda.alpha`.
    pub fn set(&mut self, name: &str, value: &str) -> Result<(), InvalidSetting> {
        let invalid = |problem: String| InvalidSetting { name: name.into(), problem };
        let mut tree = serde_json::to_value(&*self).map_err(|error| invalid(error.to_string()))?;
        let setting = tree.pointer_mut(&format!("/{}", name.replace('.', "/")));
        let setting = setting.ok_or_else(|| invalid("there is no such setting".into()))?;
        *setting = match serde_json::from_str(value) {
            Ok(value) => value,
            Err(_) if setting.is_array() => value.split('+').filter(|word| !word.is_empty()).collect(),
            Err(_) => Value::from(value),
        };
        let changed: Self = serde_json::from_value(tree).map_err(|error| invalid(error.to_string()))?;
        changed.check()?;
        *self = changed;
        Ok(())
    }

    /// Checks that every value is in its range.
    pub fn check(&self) -> Result<(), InvalidSetting> {
        let Self { live, readers, text, crowd, mtt, lda, blend, ranker, seed: _ } = self;
        let (positive, share, any) = ((1e-6, 1e12), (0.0, 1.0), (0.0, 1e12));
        let ranges = [
            ("live.days", live.days, positive),
            ("live.max_articles", live.max_articles as f64, positive),
            ("readers.history", readers.history as f64, positive),
            ("readers.max_cached", readers.max_cached as f64, positive),
            ("readers.max_contacts", readers.max_contacts as f64, positive),
            ("text.terms", text.terms as f64, positive),
            ("crowd.half_life_hours", crowd.half_life_hours, (0.01, 1e4)),
            ("crowd.visit_minutes", crowd.visit_minutes, positive),
            ("crowd.crawler_reads_per_day", crowd.crawler_reads_per_day.into(), positive),
            ("crowd.linked_reads", crowd.linked_reads as f64, (1.0, crate::readers::RECENT_READS as f64)),
            ("mtt.t_min", mtt.t_min.into(), share),
            ("mtt.gamma", mtt.gamma.into(), (0.0, 100.0)),
            ("mtt.max_interests", mtt.max_interests as f64, (1.0, 1e4)),
            ("mtt.terms", mtt.terms as f64, positive),
            ("mtt.half_life_days", mtt.half_life_days, positive),
            ("lda.topics", lda.topics as f64, (1.0, 4096.0)),
            ("lda.alpha", lda.alpha.into(), (1e-5, 1e3)),
            ("lda.beta", lda.beta.into(), (1e-5, 1e3)),
            ("lda.iterations", lda.iterations as f64, positive),
            ("lda.words_per_article", lda.words_per_article as f64, positive),
            ("lda.window_hours", lda.window_hours, (0.01, 1e6)),
            ("lda.decay", lda.decay, any),
            ("lda.max_tokens", lda.max_tokens as f64, positive),
            ("lda.refit_hours", lda.refit_hours, positive),
            ("blend.candidates", blend.candidates as f64, (10.0, 1e5)),
            ("blend.story_cosine", blend.story_cosine.into(), (0.01, 2.0)),
            ("blend.spread", blend.spread.into(), (0.0, 100.0)),
            ("blend.explore", blend.explore.into(), share),
            ("blend.examples_per_hour", blend.examples_per_hour, any),
            ("ranker.refit_every", ranker.refit_every as f64, positive),
            ("ranker.passes", ranker.passes as f64, (1.0, 1e3)),
        ];
        match ranges.into_iter().find(|(_, value, (least, most))| !(least..=most).contains(&value)) {
            Some((name, value, (least, most))) => {
                let problem = format!("{value} is not between {least} and {most}");
                Err(InvalidSetting { name: name.into(), problem })
            }
            None => Ok(()),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_setting_is_changed_by_name() {
        let mut settings = Settings::default().unbounded();
        for (name, value) in
            [("lda.alpha", "0.5"), ("lda.tokens", "articles"), ("blend.without", "co-read+topics")]
        {
            settings.set(name, value).unwrap();
        }
        assert_eq!((settings.lda.alpha, settings.lda.tokens), (0.5, Tokens::Articles));
        assert_eq!(settings.blend.without, [Signal::CoRead, Signal::Topics]);
    }

    #[test]
    fn a_bad_change_is_named_and_changes_nothing() {
        let mut settings = Settings::default();
        for (name, value) in [("lda.alfa", "1"), ("lda.topics", "many"), ("mtt.t_min", "2")] {
            assert!(settings.set(name, value).unwrap_err().to_string().contains(name));
        }
        assert_eq!(settings, Settings::default());
    }
}
