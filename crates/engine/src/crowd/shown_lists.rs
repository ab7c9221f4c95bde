//! The lists that are on people's screens.
//!
//! A list is expected to get one click, which its articles share by their positions. A page reports a list in parts as
//! the reader scrolls, so each part takes some of that click back from those before it. The counts then end up the
//! same however the impressions were batched.

use std::collections::VecDeque;
use std::collections::hash_map::Entry;

use foldhash::HashMap;
use newsvane_records::{Event, Id, Timestamp};

use super::Observation;
use crate::corpus::ArticleKey;
use crate::math::MINUTE;

/// The impressions that are remembered, of all lists together and of one.
const MAX_IMPRESSIONS: usize = 250_000;
const MAX_LENGTH: usize = 300;

/// A list's reader and id, and its time if it has neither.
type ListKey = (Option<u64>, Option<u64>, Option<Timestamp>);

#[derive(Default)]
pub(crate) struct ShownLists {
    lists: HashMap<ListKey, ShownList>,
    oldest_first: VecDeque<ListKey>,
    impressions: usize,
}

#[derive(Default)]
pub(crate) struct ShownList {
    impressions: Vec<Impression>,
    /// The sum of its positions' attention.
    attention: f32,
}

struct Impression {
    article: ArticleKey,
    time: Timestamp,
    /// What it stands at in the counts.
    expected_clicks: f32,
}

impl ShownLists {
    /// Makes room in a list for some more of its impressions, each of which must then be [noted](ShownList::note).
    /// Also gives the corrections to its earlier ones. A pause of `gap` seconds ends a list.
    pub fn extend(&mut self, part: &[Event], gap: f64) -> (&mut ShownList, Vec<Observation>) {
        let first = &part[0];
        self.forget_old(first.time, gap);
        let (reader, id) =
            (first.reader.as_ref().map(Id::fingerprint), first.list.as_ref().map(Id::fingerprint));
        let key = (reader, id, (reader.is_none() && id.is_none()).then_some(first.time));
        let list = match self.lists.entry(key) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(new) => {
                self.oldest_first.push_back(key);
                new.insert(ShownList::default())
            }
        };
        // With no id to go by, only what is shown in quick succession is taken for one list.
        if !list.goes_on_with(part, if id.is_some() { gap } else { MINUTE }) {
            self.impressions -= std::mem::take(list).impressions.len();
        }
        self.impressions += part.len();
        let corrections = list.grow(part);
        (list, corrections)
    }

    fn forget_old(&mut self, now: Timestamp, gap: f64) {
        while let Some(key) = self.oldest_first.front() {
            let list = &self.lists[key];
            let is_open = list.impressions.last().is_some_and(|last| now.seconds_since(last.time) <= gap);
            if is_open && self.impressions <= MAX_IMPRESSIONS {
                return;
            }
            self.impressions -= list.impressions.len();
            self.lists.remove(key);
            self.oldest_first.pop_front();
        }
    }
}

impl ShownList {
    /// The part of the list's one click that an impression is expected to get.
    pub fn share_of(&self, impression: &Event) -> f32 {
        attention(impression) / self.attention
    }

    pub fn note(&mut self, observation: &Observation) {
        let Observation { article, time, .. } = *observation;
        self.impressions.push(Impression { article, time, expected_clicks: observation.expected_clicks() });
    }

    /// An id such as `front-page` is used again and again, and an article that comes twice shows that it has been.
    fn goes_on_with(&self, part: &[Event], gap: f64) -> bool {
        let Some(last) = self.impressions.last() else { return true };
        let has = |article: ArticleKey| self.impressions.iter().any(|shown| shown.article == article);
        self.impressions.len() + part.len() <= MAX_LENGTH
            && part[0].time.seconds_since(last.time).abs() <= gap
            && !part.iter().any(|event| has(event.article.fingerprint()))
    }

    fn grow(&mut self, part: &[Event]) -> Vec<Observation> {
        let added: f32 = part.iter().map(attention).sum();
        self.attention += added;
        self.impressions.reserve(part.len());
        let mut corrections = Vec::new();
        for earlier in self.impressions.iter_mut().filter(|earlier| earlier.expected_clicks > 0.0) {
            let taken = earlier.expected_clicks * added / self.attention;
            earlier.expected_clicks -= taken;
            corrections.push(Observation::fewer_expected_clicks(earlier.article, earlier.time, taken));
        }
        corrections
    }
}

/// How likely a position is to be looked at, by the discount of DCG.
fn attention(impression: &Event) -> f32 {
    impression.position.map_or(1.0, |position| 1.0 / (1.0 + position.get() as f32).log2())
}
