//! A/B tests: a stable split of readers between methods or settings.

mod clicks;
mod rate;

use std::sync::Arc;

use newsvane_records::{Id, Timestamp};
use newsvane_store::{View, Writer};
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

pub use self::clicks::{ArmResult, PlacementResult, Report};
pub use self::rate::{Lift, Rate};
use crate::mirror::Mirror;
use crate::{Admin, Error, Method, Node, Result, choice_kinds};

const ARMS: std::ops::RangeInclusive<usize> = 2..=16;
const NAME_BYTES: usize = 40;

/// One side of an experiment.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct Arm {
    /// Letters, digits, `-` and `_`.
    #[schema(pattern = "^[A-Za-z0-9_-]{1,40}$")]
    pub name: String,
    /// Its share of readers, relative to the other arms'. The default is 1.
    #[serde(default = "one")]
    #[schema(minimum = 1, maximum = 65_535)]
    pub weight: u16,
    /// The default is `blend`.
    #[serde(default)]
    #[schema(schema_with = crate::lists::method_schema, required = false)]
    pub method: Method,
    /// A `[variants.NAME]` table of the settings file. The default is the main settings.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub variant: Option<String>,
}

fn one() -> u16 {
    1
}

/// A test of two or more arms, of which the first is the control.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Experiment {
    /// Its name.
    pub name: String,
    /// Its arms, which never change.
    pub arms: Vec<Arm>,
    /// When it started.
    pub started: Timestamp,
    /// When it stopped, if it has.
    pub stopped: Option<Timestamp>,
}

impl Experiment {
    pub(crate) fn running(view: &View) -> Result<Option<Self>> {
        let mut all = view.choices::<Self>(choice_kinds::EXPERIMENT)?.into_iter().map(|choice| choice.value);
        Ok(all.find(|experiment| experiment.stopped.is_none()))
    }

    /// A reader's arm. It depends only on the experiment and the id, so every node and restart agrees.
    fn arm_of(&self, reader: &Id) -> Option<&Arm> {
        let hash = blake3::Hasher::new()
            .update(self.name.as_bytes())
            .update(b".")
            .update(reader.as_bytes())
            .finalize();
        let total = self.arms.iter().map(|arm| u64::from(arm.weight)).sum();
        let ticket = u64::from_le_bytes(*hash.as_bytes().first_chunk()?).checked_rem(total)?;
        let mut passed = 0;
        self.arms.iter().find(|arm| {
            passed += u64::from(arm.weight);
            ticket < passed
        })
    }
}

/// A reader's part in the running experiment.
pub(crate) struct Assignment {
    pub experiment: String,
    pub arm: Arm,
}

/// The A/B tests, of which one runs at a time.
pub struct Experiments {
    node: Arc<Node>,
    running: Mirror<Option<Experiment>>,
}

impl Experiments {
    pub(crate) fn new(node: Arc<Node>) -> Result<Self> {
        let experiments = Self { node, running: Mirror::default() };
        experiments.refresh()?;
        Ok(experiments)
    }

    /// Starts an experiment. Starting the running one again with the same arms changes nothing.
    pub fn start(&self, _: &Admin, name: &str, arms: Vec<Arm>) -> Result<Experiment> {
        check(name, &arms)?;
        if let Some(k) = arms.iter().position(|arm| !self.can_serve(arm)) {
            return Err(Error::invalid(
                &format!("arms[{k}].variant"),
                "the settings file has no such variant",
            ));
        }
        // With no data yet, the log clock has no time, and every event to come belongs to the experiment.
        let started = self.node.clock_time().unwrap_or(Timestamp::MIN);
        self.write(|writer| match Experiment::running(writer)? {
            Some(running) if running.name == name && running.arms == arms => Ok(running),
            Some(running) => Err(Error::Conflict(format!("stop the experiment {:?} first", running.name))),
            None if writer.choice::<Experiment>(choice_kinds::EXPERIMENT, name)?.is_some() => {
                Err(Error::Conflict("an earlier experiment had this name: choose another".into()))
            }
            None => {
                let experiment = Experiment { name: name.into(), arms, started, stopped: None };
                writer.set_choice(choice_kinds::EXPERIMENT, name, &experiment)?;
                Ok(experiment)
            }
        })
    }

    /// Stops an experiment. Its results stay.
    pub fn stop(&self, _: &Admin, name: &str) -> Result<Experiment> {
        let now = self.node.now();
        self.write(|writer| {
            let mut experiment = find(writer, name)?;
            experiment.stopped.get_or_insert(now);
            writer.set_choice(choice_kinds::EXPERIMENT, name, &experiment)?;
            Ok(experiment)
        })
    }

    /// Every experiment, by name.
    pub fn all(&self, _: &Admin) -> Result<Vec<Experiment>> {
        Ok(self
            .node
            .read()?
            .choices(choice_kinds::EXPERIMENT)?
            .into_iter()
            .map(|choice| choice.value)
            .collect())
    }

    /// Click-through by arm and placement. It reads every event of the experiment's period.
    pub fn report(&self, _: &Admin, name: &str) -> Result<Report> {
        let view = self.node.read()?;
        clicks::report(&view, find(&view, name)?)
    }

    /// It does no I/O.
    pub(crate) fn assign(&self, reader: &Id) -> Option<Assignment> {
        let running = self.running.read();
        let experiment = running.as_ref()?;
        // An arm whose variant has left the settings file takes no part, rather than be measured wrongly.
        let arm = experiment.arm_of(reader).filter(|arm| self.can_serve(arm))?;
        Some(Assignment { experiment: experiment.name.clone(), arm: arm.clone() })
    }

    pub(crate) fn refresh(&self) -> Result<()> {
        self.running.refresh(|_| Experiment::running(&self.node.read()?))
    }

    /// Writes an experiment, which is in force when this returns.
    fn write<T>(&self, work: impl FnOnce(&mut Writer) -> Result<T>) -> Result<T> {
        let outcome = self.node.store().write(work)?;
        self.refresh()?;
        Ok(outcome)
    }

    fn can_serve(&self, arm: &Arm) -> bool {
        arm.variant.as_ref().is_none_or(|name| self.node.has_variant(name))
    }
}

pub(crate) fn find(view: &View, name: &str) -> Result<Experiment> {
    view.choice(choice_kinds::EXPERIMENT, name)?.ok_or(Error::NotFound("experiment"))
}

pub(crate) fn check(name: &str, arms: &[Arm]) -> Result<()> {
    check_name("name", name)?;
    if !ARMS.contains(&arms.len()) {
        return Err(Error::invalid("arms", format!("give from {} to {} arms", ARMS.start(), ARMS.end())));
    }
    for (k, arm) in arms.iter().enumerate() {
        check_name(&format!("arms[{k}].name"), &arm.name)?;
        if arms[..k].iter().any(|earlier| earlier.name == arm.name) {
            return Err(Error::invalid(&format!("arms[{k}].name"), "another arm has this name"));
        }
        if arm.weight == 0 {
            return Err(Error::invalid(&format!("arms[{k}].weight"), "give at least 1"));
        }
    }
    Ok(())
}

/// Such names go into the ids of lists and the names of files.
pub(crate) fn check_name(field: &str, name: &str) -> Result<()> {
    let plain = name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_".contains(&byte));
    if plain && (1..=NAME_BYTES).contains(&name.len()) {
        return Ok(());
    }
    Err(Error::invalid(field, format!("use up to {NAME_BYTES} ASCII letters, digits, - and _")))
}
