//! Changes to the settings, for sweeps.

use std::fmt;
use std::str::FromStr;

use indexmap::{IndexMap, IndexSet};
use newsvane_engine::Settings;
use serde_json::Value;

use crate::Error;

/// The values to try for one setting. It parses from `lda.topics=20,50,100`.
#[derive(Clone, Debug)]
pub struct Sweep {
    name: String,
    values: IndexSet<String>,
}

impl Sweep {
    pub(crate) fn new(name: &str, values: &[&str]) -> Self {
        Self { name: name.trim().into(), values: values.iter().map(|value| value.trim().into()).collect() }
    }
}

impl FromStr for Sweep {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let sweep =
            text.split_once('=').map(|(name, values)| Self::new(name, &Vec::from_iter(values.split(','))));
        sweep.ok_or_else(|| Error::unrecognised(text, "a sweep, such as lda.topics=20,50,100"))
    }
}

/// New values for some settings. The default changes nothing.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Variation(IndexMap<String, String>);

impl Variation {
    /// Every combination of the sweeps' values. Sweeps of one setting are joined.
    pub fn grid(sweeps: &[Sweep]) -> Vec<Self> {
        let mut axes: IndexMap<&str, IndexSet<&String>> = IndexMap::new();
        for sweep in sweeps {
            axes.entry(&sweep.name).or_default().extend(&sweep.values);
        }
        axes.iter().fold(vec![Self::default()], |grid, (name, values)| {
            grid.iter().flat_map(|point| values.iter().map(|value| point.with(name, value))).collect()
        })
    }

    /// The changes that turn the default settings into `settings`.
    pub(crate) fn leading_to(settings: &Settings) -> Self {
        let [default, changed] = [&Settings::default(), settings].map(|settings| {
            // By way of text, which keeps an f32's short spelling.
            serde_json::to_string(settings).and_then(|text| text.parse()).unwrap_or(Value::Null)
        });
        let mut variation = Self::default();
        variation.note_changes("", &default, &changed);
        variation
    }

    fn note_changes(&mut self, path: &str, default: &Value, changed: &Value) {
        match changed {
            Value::Object(table) => {
                table.iter().for_each(|(name, value)| {
                    self.note_changes(&format!("{path}.{name}"), &default[name], value)
                });
            }
            _ if changed == default => {}
            _ => {
                drop(self.0.insert(path.trim_start_matches('.').into(), changed.to_string().replace('"', "")))
            }
        }
    }

    fn with(&self, name: &str, value: &str) -> Self {
        let mut wider = self.clone();
        wider.0.insert(name.into(), value.into());
        wider
    }

    pub(crate) fn without(&self, name: &str) -> Self {
        let mut narrower = self.clone();
        narrower.0.shift_remove(name);
        narrower
    }

    pub(crate) fn names(&self) -> impl Iterator<Item = &str> {
        self.0.keys().map(String::as_str)
    }

    pub(crate) fn value_of(&self, name: &str) -> Option<&str> {
        self.0.get(name).map(String::as_str)
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub(crate) fn applied_to(&self, settings: &Settings) -> Result<Settings, Error> {
        let mut settings = settings.clone();
        self.0.iter().try_for_each(|(name, value)| settings.set(name, value))?;
        Ok(settings)
    }
}

/// Each change follows a space, so that the whole can follow a method's name.
impl fmt::Display for Variation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.iter().try_for_each(|(name, value)| write!(f, " {name}={value}"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_changes_can_be_read_back_from_the_settings() {
        let changes =
            Variation::default().with("lda.alpha", "0.3").with("lda.tokens", "articles").with("seed", "7");
        assert_eq!(Variation::leading_to(&changes.applied_to(&Settings::default()).unwrap()), changes);
    }

    #[test]
    fn a_grid_has_each_combination_once() {
        let sweeps = ["a=1,2", "b=x, y", "a=2,3"].map(|text| text.parse().unwrap());
        let points: Vec<_> = Variation::grid(&sweeps).iter().map(Variation::to_string).collect();
        assert_eq!(points, [" a=1 b=x", " a=1 b=y", " a=2 b=x", " a=2 b=y", " a=3 b=x", " a=3 b=y"]);
        assert_eq!(Variation::grid(&[]), [Variation::default()]);
    }
}
