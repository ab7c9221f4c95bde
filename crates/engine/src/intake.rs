//! How records get into the engine.

use newsvane_records::{Curation, DatedArticle, Event, Id, Kind};
use smallvec::SmallVec;

use crate::catalogue::Slot;
use crate::math::DAY;
use crate::readers::{Reader, ReaderKey};
use crate::{Analyzed, Engine};

impl Engine {
    /// Adds articles, or replaces those with the same ids.
    pub fn put_articles(&mut self, articles: Vec<DatedArticle>) {
        self.put_analyzed(Analyzed::all(articles));
    }

    /// The same, for a caller that analyses the text before it locks the engine.
    pub fn put_analyzed(&mut self, articles: Vec<Analyzed>) {
        self.clock = articles.iter().map(Analyzed::arrival).fold(self.clock, Ord::max);
        self.topics.note_changes(articles.len());
        for slot in self.catalogue.put(articles) {
            self.crowd.tallies.foretell(slot, &self.catalogue.alike(slot, 16), self.clock);
        }
        self.sweep_if_due();
    }

    /// Deletes an article.
    pub fn remove_article(&mut self, id: &str) {
        self.catalogue.remove(id);
    }

    /// Replaces what editors have decided about an article, which need not have arrived.
    pub fn set_curation(&mut self, id: &Id, curation: Curation) {
        self.catalogue.set_curation(id, curation);
    }

    /// Takes in events, each once. A list's showings should stand together, before its reads.
    pub fn apply(&mut self, events: &[Event]) {
        steps(events).for_each(|step| self.apply_step(step));
        self.sweep_if_due();
    }

    /// The same, but runs each fit as it falls due, so that a replay is repeatable.
    pub fn apply_in_step(&mut self, events: &[Event]) {
        for step in steps(events) {
            self.apply_step(step);
            self.fit_due();
        }
        self.sweep_if_due();
    }

    /// Loads all of a reader's events, oldest first. The crowd has counted them already.
    pub fn restore_reader(&mut self, id: &Id, events: &[Event]) {
        let named = events.iter().map(|event| (self.catalogue.name(&event.article, event.time), event));
        self.readers.replace(id.fingerprint(), Reader::of(&Vec::from_iter(named)));
        if self.readers.is_crowded(&self.settings) {
            self.readers.sweep_around(id.fingerprint(), self.clock, &self.settings);
        }
    }

    /// Has the reader whose id has this [`Id::fingerprint`] count as lacking. Until they are restored, what is
    /// known of them still keeps the crowd from counting their repeats.
    pub fn outdate_reader(&mut self, fingerprint: u64) {
        self.readers.outdate(fingerprint);
    }

    /// Says that events have been left out, so that every reader lacks until they are restored.
    pub fn skip_the_past(&mut self) {
        self.readers.has_gaps = true;
    }

    /// Drops a reader who has been erased, by [`Id::fingerprint`]. What they added to the crowd's counts stays.
    pub fn forget_reader(&mut self, fingerprint: u64) {
        self.readers.forget(fingerprint);
        self.tastes.forget(fingerprint);
        self.topics.forget_reader(fingerprint);
        self.learning.forget_reader(fingerprint);
    }

    fn apply_step(&mut self, step: &[Event]) {
        self.clock = step.iter().map(|event| event.time).fold(self.clock, Ord::max);
        let slots: SmallVec<[Slot; 16]> =
            step.iter().map(|event| self.catalogue.name(&event.article, event.time)).collect();
        // First, so that the ranker sees every feature as it stood before the event.
        if self.fitting.trains_ranker() {
            self.learn_from(step, &slots);
        }
        let key = step[0].reader.as_ref().map(Id::fingerprint);
        for (event, &slot) in step.iter().zip(&slots) {
            self.catalogue.touch(slot, event.time);
            if event.kind == Kind::Read {
                self.join_audience(key, slot);
            }
            let mut count = |reader: &Reader| self.crowd.count(event, slot, reader, step.len());
            match key {
                Some(key) => self.readers.record(key, slot, event, count),
                None => count(&Reader::default()),
            }
            self.topics.note_changes(usize::from(key.is_some() && event.kind == Kind::Read));
        }
    }

    fn join_audience(&mut self, key: Option<ReaderKey>, slot: Slot) {
        if let Some(model) = &self.topics.model
            && let Some(reader) = key.and_then(|key| self.readers.get(key))
            && !reader.contact(slot).is_some_and(|contact| contact.is_read)
            && let Some(mix) = model.mean_mix(reader.trail().map(|read| &self.catalogue[read.article]))
        {
            self.catalogue.add_to_audience(slot, &mix);
        }
    }

    fn sweep_if_due(&mut self) {
        let is_crowded =
            self.catalogue.is_crowded(&self.settings.live) || self.readers.is_crowded(&self.settings);
        if is_crowded || self.clock.seconds_since(self.swept_at) > DAY {
            self.swept_at = self.clock;
            self.readers.sweep(self.clock, &self.settings);
            self.catalogue.shed_retired(&self.settings.live);
            let met =
                self.readers.iter().flat_map(|(_, reader)| reader.contacts()).map(|contact| contact.article);
            let is_freed = self.catalogue.sweep(self.clock, &self.settings.live, met);
            self.crowd.sweep(&self.catalogue, &is_freed);
        }
    }
}

/// Each event alone, except that the showings of one list are one step.
fn steps(events: &[Event]) -> impl Iterator<Item = &[Event]> {
    events.chunk_by(|a, b| {
        let is_same_list = a.list == b.list && (a.list.is_some() || a.time == b.time);
        a.kind == Kind::Shown && b.kind == Kind::Shown && a.reader == b.reader && is_same_list
    })
}
