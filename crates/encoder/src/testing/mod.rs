//! Models and a hub, for tests. Anything that goes wrong is a panic.

mod mirror;
mod toy;

use std::env;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

pub use mirror::{Faults, Mirror};
pub use toy::write_toy_model;

use crate::{Cache, Error, Hub};

/// The smallest real model that serves. It knows only English.
pub const SMALL_MODEL: &str = "sentence-transformers/all-MiniLM-L6-v2";

/// The folder of a real model, which is fetched once and kept under `scratch`, apart from the user's own.
///
/// Where the hub cannot give it, this says so and gives nothing, unless `NEWSVANE_SKIP_NOTHING` is set.
pub fn real_model(name: &str, scratch: &str) -> Option<PathBuf> {
    let cache = Cache::new(Path::new(scratch).join("models"));
    let fetched = Hub::from_env().and_then(|hub| cache.fetch(&hub, &name.parse()?, |_| {}));
    let may_skip = env::var_os("NEWSVANE_SKIP_NOTHING").is_none_or(|value| value.is_empty());
    match fetched {
        Err(error @ (Error::Download { .. } | Error::NotOnHub { .. })) if may_skip => {
            // What `eprintln!` prints in a test that passes is not shown.
            let _ = writeln!(io::stderr(), "SKIPPED: a test that needs {name}: {error}");
            None
        }
        fetched => Some(fetched.expect("the model can be fetched")),
    }
}
