//! The folder of fetched models.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::{env, io};

use crate::config::Config;
use crate::error::{Error, InFile, Result};
use crate::hub::Listed;
use crate::tokenizer::Tokenizer;
use crate::{Encoder, Hub, Model, Name, folder};

/// A folder with a folder for each model.
///
/// A model is put together under another name and takes its own only once it has been loaded, so one that is
/// there is whole. Any number of processes may share a cache.
#[derive(Clone, Debug)]
pub struct Cache {
    root: PathBuf,
}

/// How far a fetch has come, in bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Progress {
    /// What is on disk, also from an earlier fetch that was interrupted.
    pub done: u64,
    /// The model's size.
    pub total: u64,
}

impl Cache {
    /// The cache in `root`, which is made by the first fetch.
    pub fn new(root: impl Into<PathBuf>) -> Self {
        Self { root: root.into() }
    }

    /// `newsvane/models`, in `$XDG_CACHE_HOME` or else in `~/.cache`.
    pub fn of_user() -> Self {
        let named = env::var_os("XDG_CACHE_HOME").map(PathBuf::from).filter(|folder| folder.is_absolute());
        let caches = named.unwrap_or_else(|| env::home_dir().unwrap_or_default().join(".cache"));
        Self::new(caches.join("newsvane").join("models"))
    }

    /// The model's folder, if it has been fetched.
    pub fn find(&self, name: &Name) -> Option<PathBuf> {
        Some(self.root.join(name.folder())).filter(|folder| folder.is_dir())
    }

    /// Loads the model that was chosen, if any. It never downloads.
    pub fn load(&self, model: &Model) -> Result<Option<Encoder>> {
        let folder = match model {
            Model::None => None,
            Model::Default => self.find(&Name::default()),
            Model::Hub(name) => Some(self.find(name).ok_or_else(|| Error::NotFetched(name.clone()))?),
            Model::Folder(folder) => Some(folder.clone()),
        };
        folder.as_deref().map(Encoder::load).transpose()
    }

    /// Downloads a model unless it is there, and gives its folder. One that has since been damaged is mended.
    ///
    /// `report` first hears of the size before any file is downloaded. A second fetch of one model waits for the first.
    pub fn fetch(&self, hub: &Hub, name: &Name, mut report: impl FnMut(Progress)) -> Result<PathBuf> {
        let path = |ending: &str| self.root.join(name.folder() + ending);
        let (folder, draft) = (path(""), path("@partial"));
        if is_whole(&folder)? {
            return Ok(folder);
        }
        let files = hub.list(name)?;
        fs::create_dir_all(&self.root).in_file(&self.root)?;
        let _turn = lock(&path("@lock"))?;
        if is_whole(&folder)? {
            return Ok(folder);
        }
        if folder.is_dir() {
            unless_missing(fs::remove_dir_all(&draft)).in_file(&draft)?;
            fs::rename(&folder, &draft).in_file(&folder)?;
        }
        if let Err(error) = assemble(hub, &files, &draft, &mut report) {
            if matches!(error, Error::Unsupported(_) | Error::Damaged { .. }) {
                // Going on from here would only end the same way.
                fs::remove_dir_all(&draft).in_file(&draft)?;
            }
            return Err(error);
        }
        fs::rename(&draft, &folder).in_file(&folder)?;
        Ok(folder)
    }
}

fn is_whole(folder: &Path) -> Result<bool> {
    match Encoder::load(folder) {
        Err(Error::Damaged { .. }) => Ok(false),
        Err(Error::File { cause, .. }) if cause.kind() == io::ErrorKind::NotFound => Ok(false),
        other => other.map(|_| true),
    }
}

fn unless_missing(removal: io::Result<()>) -> io::Result<()> {
    removal.or_else(|error| if error.kind() == io::ErrorKind::NotFound { Ok(()) } else { Err(error) })
}

/// The system frees the lock when the file is closed, however the process ends.
fn lock(path: &Path) -> Result<File> {
    let file = File::create(path).in_file(path)?;
    file.lock().in_file(path)?;
    Ok(file)
}

fn assemble(hub: &Hub, files: &[Listed], draft: &Path, report: &mut dyn FnMut(Progress)) -> Result<()> {
    // The model may have lost a file since an earlier fetch was interrupted.
    for gone in folder::OPTIONAL.into_iter().filter(|&path| files.iter().all(|file| file.path != path)) {
        unless_missing(fs::remove_file(draft.join(gone))).in_file(draft)?;
    }
    let (mut before, total) = (0, Listed::total(files));
    for file in files {
        if file.path == folder::WEIGHTS {
            Tokenizer::read(&draft.join(folder::TOKENIZER), &Config::read(draft)?)?;
        }
        hub.download(file, &draft.join(file.path), &mut |done| {
            report(Progress { done: before + done, total })
        })?;
        before += file.size;
    }
    Encoder::load(draft).map(drop)
}
