//! Whole logs, into the store and out of it.

mod choices;
mod export;
mod import;
mod loading;
mod reading;
mod span;

use std::sync::Arc;

pub use self::export::Exported;
pub use self::import::Imported;
use crate::{Limits, Node, choice_kinds};

/// Import and export.
pub struct Transfer {
    node: Arc<Node>,
    limits: Limits,
}

impl Transfer {
    pub(crate) fn new(node: Arc<Node>, limits: Limits) -> Self {
        Self { node, limits }
    }
}

/// Whether keys travel with a log.
///
/// A log is often shared. One that carried keys would let its maker into any store that imports it,
/// and let its readers forge tokens for the store that exported it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Keys {
    /// They stay behind.
    Omitted,
    /// They travel, as when an installation moves.
    Included,
}

impl Keys {
    fn admits(self, kind: &str) -> bool {
        self == Self::Included || !kind.starts_with(choice_kinds::OF_ACCESS)
    }
}
