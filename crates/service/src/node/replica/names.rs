//! What derived state is stored under.
//!
//! A name holds the format of its part and a hash of just the settings that the part depends on. So whatever
//! is found under it fits, whichever build wrote it, and nodes with other settings overwrite nothing.

use newsvane_engine::{Rankers, Settings, State, Topics};
use serde_json::{Value, json};

use crate::Clock;

/// The version of what a snapshot holds besides the engine's state.
const FACTS_FORMAT: u32 = 1;

/// The names of one variant's models.
pub struct ModelNames {
    pub topics: String,
    /// The networks alone, which are published after each refit.
    pub networks: String,
    /// The networks with their examples, which are saved beside each snapshot.
    pub examples: String,
}

pub fn of_state(settings: &Settings, clock: Clock) -> String {
    hashed("state", json!([FACTS_FORMAT, State::FORMAT, settings.shared(), clock]))
}

/// Nodes that could use each other's models have one duty of fitting them.
pub fn of_duty<'a>(variants: impl Iterator<Item = (&'a ModelNames, &'a Settings)>) -> String {
    let variants =
        variants.map(|(names, settings)| json!([names.topics, names.networks, settings.of_training()]));
    hashed("fitting", variants.collect())
}

/// Whether a name is that of rankers, which are kept whatever the settings, as they cannot be fitted again as they were.
pub fn outlives_settings(name: &str) -> bool {
    name.starts_with("networks-") || name.starts_with("examples-")
}

impl ModelNames {
    pub fn new(variant: Option<&str>, settings: &Settings, clock: Clock) -> Self {
        let owner = variant.map_or_else(|| "main".into(), |name| format!("variant-{name}"));
        let rankers = |part: &str| match clock {
            Clock::Wall => format!("{part}-{}-{owner}", Rankers::FORMAT),
            // A replay is to be repeatable, so it goes on only from what the same settings have learnt.
            Clock::Log => {
                hashed(&format!("log-{part}"), json!([Rankers::FORMAT, owner, settings.of_training()]))
            }
        };
        Self {
            topics: hashed("topics", json!([Topics::FORMAT, State::FORMAT, settings.of_topics(), clock])),
            networks: rankers("networks"),
            examples: rankers("examples"),
        }
    }

    pub fn all(&self) -> [&String; 3] {
        [&self.topics, &self.networks, &self.examples]
    }
}

fn hashed(part: &str, basis: Value) -> String {
    format!("{part}-{}", &blake3::hash(basis.to_string().as_bytes()).to_hex()[..12])
}
