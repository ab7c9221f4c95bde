use std::num::NonZeroU32;
use std::sync::Arc;

use newsvane_records::{Id, Timestamp};

use crate::{Node, Result, Storage};

/// Deleting goes in short transactions, so that other writes get their turns.
const BATCH: usize = 5000;

/// Deletes old events and articles.
pub(crate) struct Retention {
    node: Arc<Node>,
    keep_events_days: Option<NonZeroU32>,
    keep_articles_days: Option<NonZeroU32>,
}

impl Retention {
    pub fn new(node: Arc<Node>, storage: &Storage) -> Self {
        Self {
            node,
            keep_events_days: storage.keep_events_days,
            keep_articles_days: storage.keep_articles_days,
        }
    }

    /// Deletes whatever has outlived a retention period, on one node for all. With none set, it does nothing.
    pub fn apply(&self) -> Result<()> {
        if !self.node.store().leads("retention")? {
            return Ok(());
        }
        // The log clock can be pushed ahead by an event, and must not take data with it.
        let now = self.node.now().min(Timestamp::now());
        let cutoff = |days: NonZeroU32| now.plus_seconds(-86_400.0 * f64::from(days.get()));
        let events = self.keep_events_days.map_or(Ok(0), |days| self.delete_events_before(cutoff(days)))?;
        let articles =
            self.keep_articles_days.map_or(Ok(0), |days| self.delete_articles_before(cutoff(days)))?;
        if events + articles > 0 {
            self.node.save_all_snapshots()?;
            tracing::info!(events, articles, "deleted what had outlived its retention period");
        }
        Ok(())
    }

    fn delete_events_before(&self, cutoff: Timestamp) -> Result<usize> {
        let mut total = 0;
        loop {
            match self.node.write(|writer| Ok(writer.delete_events_before(cutoff, BATCH)?))? {
                0 => return Ok(total),
                deleted => total += deleted,
            }
        }
    }

    fn delete_articles_before(&self, cutoff: Timestamp) -> Result<usize> {
        let mut old: Vec<Id> = Vec::new();
        for dated in self.node.read()?.all_articles() {
            let dated = dated?;
            if dated.date() < cutoff {
                old.push(dated.article.id);
            } else if dated.first_seen >= cutoff {
                break;
            }
        }
        let delete = |ids: &[Id]| self.node.write(|writer| Ok(writer.delete_articles(&Vec::from_iter(ids))?));
        old.chunks(BATCH).map(delete).sum()
    }
}
