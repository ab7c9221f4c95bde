use newsvane_records::Id;
use newsvane_store::Failure;

use super::Insight;
use crate::{Admin, Result};

impl Insight {
    /// The articles that this node has had to do without. One from a reader's own feed is given without its id.
    pub fn faulty_articles(&self, _: &Admin) -> Result<Vec<(Option<Id>, Failure)>> {
        let view = self.node.read()?;
        let (faults, anybody) = (view.faults().all().into_iter(), view.viewer(None)?);
        Ok(faults
            .map(|faulty| (anybody.may_see(&faulty.feeds).then_some(faulty.id), faulty.failure))
            .collect())
    }
}
