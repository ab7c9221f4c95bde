use std::io;
use std::path::{Path, PathBuf};

use crate::Name;

pub(crate) type Result<T> = std::result::Result<T, Error>;

/// Why a model could not be fetched, loaded or run. Each message is whole, and includes its cause.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// The text names no model.
    #[error("{0:?} is neither a folder nor a name on the hub, which looks like owner/model")]
    InvalidName(String),
    /// The model is not in the cache.
    #[error("the model {0} has not been fetched: run `newsvane model fetch --model {0}`")]
    NotFetched(Name),
    /// A file could not be read or written.
    #[error("cannot use {}: {cause}", path.display())]
    File {
        /// The file or folder.
        path: PathBuf,
        /// What the system said.
        cause: io::Error,
    },
    /// A file is not what its format or the model's other files say that it should be.
    #[error("{} is damaged: {problem}", path.display())]
    Damaged {
        /// The file.
        path: PathBuf,
        /// What is wrong with it.
        problem: String,
    },
    /// The model is of a kind that the encoder cannot run. The text names the part at fault.
    #[error("the model is not supported, because of its {0}")]
    Unsupported(String),
    /// The hub's address cannot be used.
    #[error("HF_ENDPOINT must be an address that starts with https:// or http://")]
    InvalidEndpoint,
    /// The hub has no such model, or the model lacks a file that the encoder needs.
    #[error("{hub} has no public model {name} with the file {file}")]
    NotOnHub {
        /// The hub's address.
        hub: String,
        /// The model.
        name: Name,
        /// The first file that was missing.
        file: &'static str,
    },
    /// The hub could not be reached, or its answer was of no use. Another fetch goes on where this one ended.
    #[error("cannot download {file} from {hub}: {problem}")]
    Download {
        /// The hub's address.
        hub: String,
        /// The file.
        file: &'static str,
        /// What went wrong.
        problem: String,
    },
    /// A file arrived whole, but with other contents than the hub had announced. It was not kept.
    #[error("the download of {0} does not match its checksum, and was thrown away")]
    Checksum(&'static str),
}

impl Error {
    pub(crate) fn damaged(path: &Path, problem: impl ToString) -> Self {
        Self::Damaged { path: path.into(), problem: problem.to_string() }
    }
}

/// Names the file that an operation failed on.
pub(crate) trait InFile<T> {
    fn in_file(self, path: &Path) -> Result<T>;
}

impl<T> InFile<T> for io::Result<T> {
    fn in_file(self, path: &Path) -> Result<T> {
        self.map_err(|cause| Error::File { path: path.into(), cause })
    }
}

impl<T> InFile<T> for serde_json::Result<T> {
    fn in_file(self, path: &Path) -> Result<T> {
        self.map_err(|problem| Error::damaged(path, problem))
    }
}
