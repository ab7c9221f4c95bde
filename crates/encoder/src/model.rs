//! How a user names a model.

use std::fmt;
use std::path::{Component, Path, PathBuf};
use std::str::FromStr;

use crate::Error;

/// The model that is used unless another is named. It puts many languages in one space.
pub const DEFAULT_MODEL: &str = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2";

/// About how large the default model's download is, for saying so without asking the hub.
pub const DEFAULT_MODEL_BYTES: u64 = 480_000_000;

/// The hub's own limit on an owner's name and on a model's.
const PART_BYTES: usize = 96;

/// A choice of model.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum Model {
    /// The default model if it has been fetched, and otherwise none.
    #[default]
    Default,
    /// No model.
    None,
    /// A model of the hub, which must have been fetched.
    Hub(Name),
    /// A model's files.
    Folder(PathBuf),
}

impl FromStr for Model {
    type Err = Error;

    /// A folder that exists comes before a name on the hub. An empty text, as of a blank variable, is no choice.
    fn from_str(text: &str) -> Result<Self, Error> {
        let path = Path::new(text);
        let is_only_a_path = !matches!(path.components().next(), Some(Component::Normal(_)));
        match text {
            "" => Ok(Self::Default),
            "none" => Ok(Self::None),
            _ if is_only_a_path || path.is_dir() => Ok(Self::Folder(path.into())),
            _ => text.parse().map(Self::Hub),
        }
    }
}

/// A model's name on the hub, such as `intfloat/e5-small-v2`. It is safe in an address and in a path.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Name(String);

impl Name {
    /// No two names share one, as no name has two hyphens in a row or one at the end of a part.
    pub(crate) fn folder(&self) -> String {
        self.0.replace('/', "--")
    }
}

impl Default for Name {
    fn default() -> Self {
        Self(DEFAULT_MODEL.into())
    }
}

impl FromStr for Name {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let is_part = |part: &str| {
            (1..=PART_BYTES).contains(&part.len())
                && part.chars().all(|c| c.is_ascii_alphanumeric() || "-_.".contains(c))
                && part.trim_matches(['-', '.']) == part
                && !part.contains("--")
        };
        let is_name = text.splitn(2, '/').all(is_part);
        if is_name { Ok(Self(text.into())) } else { Err(Error::InvalidName(text.into())) }
    }
}

impl fmt::Display for Name {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        self.0.fmt(formatter)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_model_is_a_name_or_a_folder_or_none() {
        assert_eq!("".parse::<Model>().unwrap(), Model::Default);
        assert_eq!("none".parse::<Model>().unwrap(), Model::None);
        assert_eq!(DEFAULT_MODEL.parse::<Model>().unwrap(), Model::Hub(Name::default()));
        for folder in ["src/network", "./missing", "../missing", "/missing"] {
            assert_eq!(folder.parse::<Model>().unwrap(), Model::Folder(folder.into()));
        }
        for neither in ["a/b/c", "a/..", "a/", "a--b", "a/b?c", "a b", "模型"] {
            assert!(matches!(neither.parse::<Model>(), Err(Error::InvalidName(_))), "{neither}");
        }
    }
}
