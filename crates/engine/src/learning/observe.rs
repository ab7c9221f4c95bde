//! Turns events into examples, from the features as they stand just before each event.

use newsvane_ranker::Table;
use newsvane_records::{Event, Id, Kind, Timestamp};

use super::Lesson;
use crate::catalogue::Slot;
use crate::math::MINUTE;
use crate::pipeline::{Query, features, gather};
use crate::readers::ReaderKey;
use crate::{Engine, Method, Request};

/// The features for an event later than this have seen too much of its future.
const MAX_LATENESS: f64 = 5.0 * MINUTE;
/// Bounds the memory that lists waiting for their reads can take.
const MAX_OPEN_LISTS: usize = 1_000;
const MAX_LIST_LENGTH: usize = 300;

/// What `blend` would have chosen from at some moment.
#[derive(Debug)]
pub(super) struct Gathered {
    slots: Vec<Slot>,
    table: Table,
}

/// A list that was shown, waiting to learn which of its articles are read.
#[derive(Debug)]
pub(super) struct OpenList {
    pub reader: Option<ReaderKey>,
    id: Option<Id>,
    opened: Timestamp,
    shown: Vec<Slot>,
    rows: Vec<f32>,
    chosen: Vec<Slot>,
    /// From before the showing. Afterwards, having just been shown would give the read away.
    gathered: Gathered,
}

impl OpenList {
    fn is_named_by(&self, reader: Option<ReaderKey>, event: &Event) -> bool {
        self.reader == reader && if event.list.is_some() { self.id == event.list } else { reader.is_some() }
    }
}

impl Engine {
    /// Learns from one event, or from the showings of one list.
    pub(crate) fn learn_from(&mut self, step: &[Event], slots: &[Slot]) {
        self.close_lists();
        let event = &step[0];
        let reader = event.reader.as_ref().map(Id::fingerprint);
        match event.kind {
            Kind::Shown => self.learn_from_showing(reader, event, slots),
            Kind::Read | Kind::Like => self.learn_from_read(reader, event, slots[0]),
            Kind::Dislike | Kind::Dismiss => {}
        }
    }

    fn learn_from_showing(&mut self, reader: Option<ReaderKey>, event: &Event, slots: &[Slot]) {
        // A list can come in parts, as the reader scrolls.
        let open = self
            .learning
            .open_lists
            .iter()
            .rposition(|list| event.list.is_some() && list.is_named_by(reader, event));
        if open.is_none()
            && !(self.is_worth_learning(reader, event) && self.learning.list_allowance.take(self.clock))
        {
            return;
        }
        let mut shown = open.map_or_else(Vec::new, |place| self.learning.open_lists[place].shown.clone());
        let known = shown.len();
        for &slot in slots {
            if shown.len() < MAX_LIST_LENGTH && !shown.contains(&slot) {
                shown.push(slot);
            }
        }
        let request = request_for(event);
        let query = Query::new(self, &request);
        let rows = features::rows(&query, &shown[known..]);
        if let Some(place) = open {
            let list = &mut self.learning.open_lists[place];
            list.shown = shown;
            list.rows.extend(rows);
        } else {
            let (id, gathered) = (event.list.clone(), Gathered::new(&query, gather(&query)));
            let list = OpenList { reader, id, opened: self.clock, shown, rows, chosen: Vec::new(), gathered };
            self.learning.open_lists.push_back(list);
        }
    }

    fn learn_from_read(&mut self, reader: Option<ReaderKey>, event: &Event, slot: Slot) {
        let lists = &mut self.learning.open_lists;
        if let Some(list) =
            lists.iter_mut().rfind(|list| list.is_named_by(reader, event) && list.shown.contains(&slot))
        {
            list.chosen.push(slot);
            return;
        }
        let contact = reader.and_then(|key| self.readers.get(key)?.contact(slot));
        let is_foretold = contact.is_some_and(|contact| {
            contact.is_settled() || event.time.seconds_since(contact.time) < self.crowd.visit_gap()
        });
        // An article that is dated by this very read could not have been offered before it.
        let is_unheard_of = self.catalogue[slot].date >= event.time;
        if is_foretold
            || is_unheard_of
            || !self.is_worth_learning(reader, event)
            || !self.learning.read_allowance.take(self.clock)
        {
            return;
        }
        let request = request_for(event);
        let query = Query::new(self, &request);
        let slots = gather(&query);
        if slots.contains(&slot) {
            let Gathered { slots, table } = Gathered::new(&query, slots);
            self.learning.learn(Lesson::Reads, &table, |item| slots[item] == slot);
        }
    }

    fn close_lists(&mut self) {
        let (now, wait) = (self.clock, self.crowd.visit_gap());
        loop {
            let is_crowded = self.learning.open_lists.len() > MAX_OPEN_LISTS;
            let is_over = |list: &mut OpenList| is_crowded || now.seconds_since(list.opened) > wait;
            let Some(OpenList { shown, rows, chosen, gathered, .. }) =
                self.learning.open_lists.pop_front_if(is_over)
            else {
                return;
            };
            if !chosen.is_empty() {
                self.learning.learn(Lesson::Lists, &Table::new(rows, features::WIDTH), |item| {
                    chosen.contains(&shown[item])
                });
                self.learning
                    .learn(Lesson::Reads, &gathered.table, |item| chosen.contains(&gathered.slots[item]));
            }
        }
    }

    fn is_worth_learning(&self, reader: Option<ReaderKey>, event: &Event) -> bool {
        let is_crawler = reader
            .and_then(|key| self.readers.get(key))
            .is_some_and(|reader| self.crowd.weight_of(reader, event.time) < 0.1);
        !is_crawler && self.clock.seconds_since(event.time) <= MAX_LATENESS
    }
}

impl Gathered {
    fn new(query: &Query<'_>, slots: Vec<Slot>) -> Self {
        Self { table: features::table(query, &slots), slots }
    }
}

fn request_for(event: &Event) -> Request {
    Request { reader: event.reader.clone(), ..Request::new(Method::Blend, event.time) }
}
