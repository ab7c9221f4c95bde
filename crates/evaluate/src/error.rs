use crate::Protocol;

/// Why an evaluation cannot be made.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// The log lacks what the protocol needs.
    #[error("{protocol} cannot apply to this log: {reason}")]
    CannotApply {
        /// The protocol that was asked for.
        protocol: Protocol,
        /// What is missing.
        reason: String,
    },
    /// An option would be silently ignored.
    #[error("{option} has no meaning under {protocol}")]
    Meaningless {
        /// The option, as the command line spells it.
        option: &'static str,
        /// The protocol in use.
        protocol: Protocol,
    },
    /// Some text is not a value of its option.
    #[error("{given:?} is not {expected}")]
    Unrecognised {
        /// The text.
        given: String,
        /// What it should have been.
        expected: String,
    },
    /// A swept setting does not exist or cannot take its value.
    #[error(transparent)]
    Setting(#[from] newsvane_engine::InvalidSetting),
    /// Two contenders would be indistinguishable in the results.
    #[error("there is already a contender named {0:?}")]
    SameName(String),
    /// A line of predictions is wrong.
    #[error("line {line}: {problem}")]
    Prediction {
        /// Its number, from 1.
        line: usize,
        /// What is wrong with it.
        problem: String,
    },
    /// Predictions that skip cases cannot be compared with the rest.
    #[error(
        "{missing} of {cases} cases have no prediction, the first being case {first}; were the cases \
         written with the same options?"
    )]
    Unanswered {
        /// How many were skipped.
        missing: usize,
        /// How many there are.
        cases: usize,
        /// The number of the first that was skipped.
        first: usize,
    },
}

impl Error {
    pub(crate) fn unrecognised(given: impl Into<String>, expected: impl Into<String>) -> Self {
        Self::Unrecognised { given: given.into(), expected: expected.into() }
    }
}

/// The choice with this name, or an error that lists them all.
pub(crate) fn named<T: Copy>(text: &str, choices: &[(&str, T)]) -> Result<T, Error> {
    choices.iter().find(|(name, _)| *name == text).map(|&(_, choice)| choice).ok_or_else(|| {
        let names: Vec<_> = choices.iter().map(|(name, _)| *name).collect();
        Error::unrecognised(text, format!("one of {}", names.join(", ")))
    })
}
