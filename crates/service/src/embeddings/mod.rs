//! Giving articles their vectors of meaning.
//!
//! `supply` gets this node a model, `space` decides whether the store's vectors are to be that model's, and
//! `backlog` computes them. The engines learn of them through the change log.

mod agreement;
mod backlog;
mod space;
mod supply;

use std::sync::{Arc, OnceLock};
use std::time::Instant;

use parking_lot::Mutex;

use self::agreement::Agreement;
pub use self::supply::ModelState;
use self::supply::Supply;
use crate::pacing::giving_way;
use crate::{Admin, Clock, Node, Result};

/// The articles rewritten in one transaction.
const FORGOTTEN_AT_ONCE: usize = 200;

/// The sentence model, and the work that it does.
pub struct Embeddings {
    node: Arc<Node>,
    /// There is none in a process that has not asked for a model, and that therefore leaves vectors alone.
    supply: OnceLock<Supply>,
    agreement: Agreement,
    /// Held for each step of work, so that it takes one core and no text is embedded twice.
    turn: Mutex<()>,
    /// When the backlog is next counted for the metrics.
    count_due: Mutex<Instant>,
}

/// How far the articles have their vectors.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct EmbeddingOverview {
    /// This node's model.
    pub model: ModelState,
    /// Why that is loaded but not used, if so.
    pub unused: Option<Unused>,
    /// Whether it is about to be used, and the backlog is not yet whole.
    pub is_starting: bool,
    /// The articles that came with a vector.
    pub supplied: u64,
    /// The articles that have a model's.
    pub computed: u64,
    /// The articles that await one.
    pub backlog: u64,
}

/// Why a model is not used.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unused {
    /// The articles bring vectors of another space.
    Disagrees,
    /// The node that has the duty of embedding has another model.
    AnotherLeads,
}

impl Embeddings {
    pub(crate) fn new(node: Arc<Node>) -> Self {
        Self {
            node,
            supply: OnceLock::new(),
            agreement: Agreement::default(),
            turn: Mutex::default(),
            count_due: Mutex::new(Instant::now()),
        }
    }

    /// The figures take time in proportion to the articles.
    pub fn overview(&self, admin: &Admin) -> Result<EmbeddingOverview> {
        let view = self.node.read()?;
        let space = view.space()?;
        let unused = match self.node.model() {
            Some(model) if space.model.as_ref().is_some_and(|other| *other != model.identity) => {
                Some(Unused::AnotherLeads)
            }
            Some(model) if !self.agreement.holds(model, &view, &space)? => Some(Unused::Disagrees),
            _ => None,
        };
        Ok(EmbeddingOverview {
            model: self.model_state(admin),
            unused,
            is_starting: self.node.model().is_some() && unused.is_none() && space.model_in_use().is_none(),
            supplied: view.count_supplied_embeddings()?,
            computed: view.count_computed_embeddings()?,
            backlog: view.count_backlog()?,
        })
    }

    /// Deletes every supplied vector, and counts them. Computed ones are put out of use until a server has a model.
    pub fn forget(&self, _: &Admin) -> Result<usize> {
        let mut total = 0;
        loop {
            let write =
                || self.node.write(|writer| Ok(writer.delete_supplied_embeddings(FORGOTTEN_AT_ONCE)?));
            match giving_way(write)? {
                0 => return self.node.write(|writer| Ok(writer.set_model(None)?)).map(|()| total),
                deleted => total += deleted,
            }
        }
    }

    /// Under the log clock, returns once every article has its vector, so that a replay is repeatable.
    pub(crate) fn keep_in_step(&self) -> Result<()> {
        if self.node.clock() == Clock::Log { self.work_until(None) } else { Ok(()) }
    }
}
