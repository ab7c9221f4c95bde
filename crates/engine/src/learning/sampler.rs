//! Chooses the events to learn from. It runs on the writer's thread, so it computes nothing.

use std::collections::VecDeque;
use std::sync::Arc;

use newsvane_records::{Action, Event, Id, Kind, Timestamp};
use smallvec::SmallVec;

use super::allowance::Allowance;
use super::sample::Moment;
use super::{MAX_OPEN_LISTS, Sample};
use crate::crowd::is_crawler;
use crate::math::MINUTE;
use crate::readers::Known;
use crate::{ArticleKey, ReaderKey, Settings, State, settings};

/// The features for an event later than this have seen too much of its future.
const MAX_LATENESS: f64 = 5.0 * MINUTE;
const MAX_LIST_LENGTH: usize = 300;

pub(crate) type Samples = SmallVec<[Sample; 2]>;

/// One event, or the impressions of one list, with the state and the reader as they stand just before it.
pub(crate) struct Step<'a> {
    pub state: &'a State,
    pub known: &'a Known,
    pub key: Option<ReaderKey>,
    pub first: &'a Event,
    pub actions: &'a [Action],
}

pub(crate) struct Sampler {
    open_lists: VecDeque<OpenList>,
    lists_opened: u64,
    reads: Allowance,
    lists: Allowance,
    settings: settings::Crowd,
}

/// A list that was shown, waiting to learn which of its articles are clicked.
struct OpenList {
    number: u64,
    reader: Option<ReaderKey>,
    id: Option<Id>,
    opened: Timestamp,
    shown: Vec<ArticleKey>,
    clicked: Vec<ArticleKey>,
}

impl Step<'_> {
    /// The time of the latest event. Articles have no say, as an old log's undated ones may have arrived today.
    fn now(&self) -> Timestamp {
        let latest = self.state.crowd.counts.total.last_event.unwrap_or(Timestamp::MIN);
        self.actions.iter().map(|action| action.time).fold(latest, Ord::max)
    }

    fn belongs_to(&self, list: &OpenList) -> bool {
        let is_named =
            if self.first.list.is_some() { list.id == self.first.list } else { self.key.is_some() };
        list.reader == self.key && is_named
    }

    fn moment(&self) -> Moment {
        Moment {
            state: Arc::new(State { clock: self.now(), ..self.state.clone() }),
            known: self.known.clone(),
            reader: self.first.reader.clone(),
            time: self.first.time,
        }
    }
}

impl Sampler {
    pub fn new(settings: &Settings) -> Self {
        let allowance = Allowance::new(settings.blend.examples_per_hour);
        Self {
            open_lists: VecDeque::new(),
            lists_opened: 0,
            reads: allowance.clone(),
            lists: allowance,
            settings: settings.crowd.clone(),
        }
    }

    pub fn sample(&mut self, step: &Step<'_>, samples: &mut Samples) {
        self.close_lists(step.now(), samples);
        samples.extend(match step.first.kind {
            Kind::Shown => self.sample_impressions(step),
            Kind::Read | Kind::Like => self.sample_read(step),
            Kind::Dislike | Kind::Dismiss => None,
        });
    }

    pub fn forget_reader(&mut self, reader: ReaderKey) {
        self.open_lists.retain(|list| list.reader != Some(reader));
    }

    fn sample_impressions(&mut self, step: &Step<'_>) -> Option<Sample> {
        // A list can come in parts, as the reader scrolls.
        let open =
            self.open_lists.iter().rposition(|list| step.first.list.is_some() && step.belongs_to(list));
        if open.is_none() {
            if !(self.is_worth_learning(step) && self.lists.take(step.now())) {
                return None;
            }
            self.lists_opened += 1;
            self.open_lists.push_back(OpenList {
                number: self.lists_opened,
                reader: step.key,
                id: step.first.list.clone(),
                opened: step.now(),
                shown: Vec::new(),
                clicked: Vec::new(),
            });
        }
        let position = open.unwrap_or(self.open_lists.len() - 1);
        let list = &mut self.open_lists[position];
        let earlier = list.shown.len();
        for action in step.actions {
            if list.shown.len() < MAX_LIST_LENGTH && !list.shown.contains(&action.article) {
                list.shown.push(action.article);
            }
        }
        let (articles, is_first_part) = (list.shown[earlier..].to_vec(), open.is_none());
        Some(Sample::Impressions { moment: step.moment(), list: list.number, articles, is_first_part })
    }

    fn sample_read(&mut self, step: &Step<'_>) -> Option<Sample> {
        let Action { article, time, .. } = step.actions[0];
        let showed_it = |list: &&mut OpenList| step.belongs_to(list) && list.shown.contains(&article);
        if let Some(list) = self.open_lists.iter_mut().rfind(showed_it) {
            list.clicked.push(article);
            return None;
        }
        // Having just been shown would give the read away.
        let is_foreseen = step.known.reader.interaction(article).is_some_and(|interaction| {
            interaction.is_settled() || time.seconds_since(interaction.time) < self.settings.session_gap()
        });
        // An article that is dated by this very read could not have been offered before it.
        let was_on_offer = step.state.corpus.find(article).is_some_and(|document| document.date < time);
        let is_sampled =
            !is_foreseen && was_on_offer && self.is_worth_learning(step) && self.reads.take(step.now());
        is_sampled.then(|| Sample::Read { moment: step.moment(), article })
    }

    fn close_lists(&mut self, now: Timestamp, samples: &mut Samples) {
        loop {
            let is_crowded = self.open_lists.len() > MAX_OPEN_LISTS;
            let is_over = |list: &mut OpenList| {
                is_crowded || now.seconds_since(list.opened) > self.settings.session_gap()
            };
            let Some(list) = self.open_lists.pop_front_if(is_over) else { return };
            samples.push(Sample::Outcome { list: list.number, clicked: list.clicked });
        }
    }

    fn is_worth_learning(&self, step: &Step<'_>) -> bool {
        let time = step.first.time;
        !is_crawler(&step.known.reader, time, &self.settings)
            && step.now().seconds_since(time) <= MAX_LATENESS
    }
}
