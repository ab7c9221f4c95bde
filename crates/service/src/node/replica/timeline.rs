//! The stored articles and events, merged in time order.

use std::collections::VecDeque;
use std::mem;
use std::ops::RangeInclusive;

use newsvane_engine::Analyzed;
use newsvane_records::{DatedArticle, Event, Timestamp};
use newsvane_store::View;

use crate::{Clock, Result};

/// Articles are analysed this many at a time, so that all cores can help though they are handed over one by one.
const ANALYSED_AT_ONCE: usize = 500;
/// The events in a group of batches. An article counts as [`ARTICLE_WEIGHT`] of them.
const GROUP: usize = 8_000;
const ARTICLE_WEIGHT: usize = 16;

/// Records of one kind, with none of the other between them.
pub enum Batch {
    Articles(Vec<Analyzed>),
    Events(Vec<Event>),
}

/// Hands over the events of a period and the articles from its start on, in groups of batches.
///
/// An article comes when it was published or first seen: before any event that names it, and no earlier.
pub fn read(
    view: &View,
    period: RangeInclusive<Timestamp>,
    clock: Clock,
    mut take: impl FnMut(Vec<Batch>) -> Result<()>,
) -> Result<()> {
    let (start, end) = period.into_inner();
    let mut articles = Articles { stored: view.entries(start), analysed: VecDeque::new(), clock };
    let mut events =
        view.events_since(start).take_while(|event| !event.as_ref().is_ok_and(|event| event.time > end));
    let (mut group, mut weight) = (Vec::new(), 0);
    let mut next_event = events.next().transpose()?;
    loop {
        let until = next_event.as_ref().map_or(Timestamp::MAX, |event| event.time);
        if let Some(article) = articles.next_until(until)? {
            weight += ARTICLE_WEIGHT;
            match group.last_mut() {
                Some(Batch::Articles(batch)) => batch.push(article),
                _ => group.push(Batch::Articles(vec![article])),
            }
        } else if let Some(event) = mem::replace(&mut next_event, events.next().transpose()?) {
            weight += 1;
            // The impressions of one list are taken in together, so a group does not end among them.
            let goes_on =
                event.list.is_some() && next_event.as_ref().is_some_and(|next| next.list == event.list);
            match group.last_mut() {
                Some(Batch::Events(batch)) => batch.push(event),
                _ => group.push(Batch::Events(vec![event])),
            }
            if goes_on && weight < 2 * GROUP {
                continue;
            }
        } else {
            return take(group);
        }
        if weight >= GROUP {
            weight = 0;
            take(mem::take(&mut group))?;
        }
    }
}

struct Articles<I> {
    stored: I,
    analysed: VecDeque<(Timestamp, Analyzed)>,
    clock: Clock,
}

impl<I: Iterator<Item = newsvane_store::Result<(Timestamp, DatedArticle)>>> Articles<I> {
    fn next_until(&mut self, time: Timestamp) -> Result<Option<Analyzed>> {
        if self.analysed.is_empty() {
            let (times, mut articles): (Vec<_>, Vec<DatedArticle>) =
                self.stored.by_ref().take(ANALYSED_AT_ONCE).collect::<Result<_, _>>()?;
            self.clock.keep_to_the_past(articles.iter_mut().map(|dated| &mut dated.first_seen));
            self.analysed.extend(times.into_iter().zip(Analyzed::all(articles)));
        }
        Ok(self.analysed.pop_front_if(|(entry, _)| *entry <= time).map(|(_, article)| article))
    }
}
