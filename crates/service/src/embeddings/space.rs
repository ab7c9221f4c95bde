//! Bringing the store into the space of this node's model, a step at a time.

use std::time::{Duration, Instant};

use newsvane_store::{SERVING, Space, Writer};

use super::Embeddings;
use crate::pacing::giving_way;
use crate::{Admin, Clock, Result};

const DUTY: &str = "embedding";
/// The background work goes on for about this long before it looks whether the server is stopping.
const SPELL: Duration = Duration::from_secs(1);
/// A long backlog is slow to count, so the next count waits this many times as long as one took.
const COUNT_REST: u32 = 20;

impl Embeddings {
    /// Takes up a model that has been fetched meanwhile, works for a while, and counts what is left.
    pub(crate) fn tend(&self) -> Result<()> {
        self.look_for_model();
        let worked = self.work_until(Some(Instant::now() + SPELL));
        worked.and(self.count_backlog())
    }

    fn count_backlog(&self) -> Result<()> {
        let (began, mut due) = (Instant::now(), self.count_due.lock());
        if began >= *due {
            self.node.set_embedding_backlog(self.node.read()?.count_backlog()?);
            *due = began + began.elapsed() * COUNT_REST;
        }
        Ok(())
    }

    /// Returns once the backlog is done, if it is for this node to do.
    pub fn finish(&self, _: &Admin) -> Result<()> {
        self.work_until(None)
    }

    pub(super) fn work_until(&self, deadline: Option<Instant>) -> Result<()> {
        while deadline.is_none_or(|deadline| Instant::now() < deadline) && self.step()? {}
        Ok(())
    }

    /// Does what is next, and says whether there was anything.
    fn step(&self) -> Result<bool> {
        let Some(supply) = self.supply.get() else { return Ok(false) };
        let model = self.node.model();
        // A node with no model uses the others' vectors. A server that is alone goes without.
        if model.is_none() && (self.node.store().is_shared() || !supply.is_servers) {
            return Ok(false);
        }
        let identity = model.map(|model| model.identity.as_str());
        let _turn = self.turn.lock();
        let view = self.node.read()?;
        let space = view.space()?;
        if space.model.as_deref() != identity {
            drop(view);
            let may_change = if supply.is_servers {
                self.node.store().leads(DUTY)?
            } else {
                space.model.is_none() && !self.node.store().is_attended(SERVING)?
            };
            return if may_change {
                self.change(&space, |writer| writer.set_model(identity))
            } else {
                Ok(false)
            };
        }
        let Some(model) = model else { return Ok(false) };
        let agrees = self.agreement.holds(model, &view, &space)?;
        drop(view);
        // Under the log clock, a write cannot be left to another node.
        let leads = supply.is_servers && self.node.store().leads(DUTY)?;
        if !leads && self.node.clock() == Clock::Wall {
            return Ok(false);
        }
        match (agrees, space.model_in_use()) {
            (true, Some(_)) => self.embed_batch(model),
            (true, None) => giving_way(|| self.change(&space, Writer::list_articles_to_embed)),
            (false, _) if space.has_backlog() => self.change(&space, |writer| writer.set_model(identity)),
            (false, _) => Ok(false),
        }
    }

    /// Makes a change unless the space is no longer the one for which it was decided.
    fn change(
        &self,
        space: &Space,
        change: impl FnOnce(&mut Writer) -> newsvane_store::Result<()>,
    ) -> Result<bool> {
        self.node.write(|writer| {
            if writer.space()? == *space {
                change(writer)?;
            }
            Ok(true)
        })
    }
}
