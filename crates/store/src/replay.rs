use std::iter::Peekable;

use newsvane_records::Timestamp;

use crate::view::{ARTICLE_PAGE, EVENT_PAGE};
use crate::{Error, Result, Update, View};

/// A step of a replay spans at most this, so an article comes at most this early. Steps make batches.
const STEP_SECONDS: f64 = 600.0;

impl View {
    /// Hands over the articles and events from `time` on, merged in time order.
    ///
    /// An article comes when it is published or first seen, and so before any event that names it.
    pub fn replay<E: From<Error>>(
        &self,
        time: Timestamp,
        mut take: impl FnMut(Update) -> Result<(), E>,
    ) -> Result<(), E> {
        let mut articles = self.entries(time).peekable();
        let mut events =
            self.events_since(time).map(|event| event.map(|event| (event.time, event))).peekable();
        while let Some(start) = [next_time(&mut articles), next_time(&mut events)].into_iter().flatten().min()
        {
            let end = start.plus_seconds(STEP_SECONDS);
            while let Some(batch) = batch_until(&mut articles, end, ARTICLE_PAGE)? {
                take(Update::Articles(batch))?;
            }
            while let Some(batch) = batch_until(&mut events, end, EVENT_PAGE)? {
                take(Update::Events(batch))?;
            }
        }
        Ok(())
    }
}

/// An error is due at once.
fn next_time<T>(items: &mut Peekable<impl Iterator<Item = Result<(Timestamp, T)>>>) -> Option<Timestamp> {
    items.peek().map(|item| item.as_ref().map_or(Timestamp::MIN, |(time, _)| *time))
}

fn batch_until<T>(
    items: &mut Peekable<impl Iterator<Item = Result<(Timestamp, T)>>>,
    end: Timestamp,
    limit: usize,
) -> Result<Option<Vec<T>>> {
    let due = std::iter::from_fn(|| if next_time(items)? <= end { items.next() } else { None });
    let batch: Vec<T> = due.take(limit).map(|item| Ok(item?.1)).collect::<Result<_>>()?;
    Ok((!batch.is_empty()).then_some(batch))
}
