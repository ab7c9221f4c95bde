//! Public data sets and feeds, as their publishers issue them.

mod caixin;
mod ebnerd;
mod feeds;
mod mind;
mod newswire;
mod periods;
mod rcv1;
mod reuters21578;

use std::path::{Path, PathBuf};

pub use caixin::Caixin;
pub use ebnerd::Ebnerd;
pub use feeds::{Feeds, read_opml};
pub use mind::Mind;
pub use rcv1::Rcv1;
pub use reuters21578::Reuters21578;

use crate::input::{children, plain_name};
use crate::{Error, Problem};

/// The files named outright, and those with a `wanted` name at most `depth` folders below a folder named.
fn gather(
    paths: &[PathBuf],
    depth: usize,
    description: &'static str,
    wanted: fn(&str) -> bool,
) -> Result<Vec<PathBuf>, Error> {
    fn walk(
        folder: &Path,
        depth: usize,
        wanted: fn(&str) -> bool,
        files: &mut Vec<PathBuf>,
    ) -> Result<(), Error> {
        for path in children(folder)? {
            if !path.is_dir() {
                files.extend(wanted(&plain_name(&path)).then_some(path));
            } else if depth > 0 {
                walk(&path, depth - 1, wanted, files)?;
            }
        }
        Ok(())
    }

    let mut files = Vec::new();
    for path in paths {
        let before = files.len();
        if path.is_dir() {
            walk(path, depth, wanted, &mut files)?;
        } else {
            files.push(path.clone());
        }
        if files.len() == before {
            return Err(Problem::NothingToRead(description).in_file(path));
        }
    }
    Ok(files)
}

fn filled(text: &str) -> Option<String> {
    (!text.is_empty()).then(|| text.into())
}
