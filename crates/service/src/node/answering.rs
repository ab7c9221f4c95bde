//! Putting questions to an engine, with or without the store at hand.

use newsvane_engine::{Answers, Request};
use newsvane_store::Error as StoreError;

use super::Node;
use super::lookup::{Lookup, Reach};
use crate::{Error, Result};

/// What an engine said.
pub(crate) struct Answer<T> {
    pub value: T,
    /// Whether the engine may have lacked recent changes, or the reader.
    pub is_degraded: bool,
}

type Asked<'a> = Answers<'a, Lookup<'a>>;

impl Node {
    /// An answer that has seen the reader's latest events.
    pub(crate) fn answer_afresh<T>(
        &self,
        variant: Option<&str>,
        request: &Request,
        ask: impl Fn(&Asked<'_>) -> Result<T>,
    ) -> Result<T> {
        if self.must_look(request) {
            self.catch_up_for_list()?;
        }
        self.put(variant, Reach::Store(&self.store), false, ask)
    }

    /// The same or, if the database does not answer, what can be said from memory.
    pub(crate) fn answer<T>(
        &self,
        variant: Option<&str>,
        request: &Request,
        ask: impl Fn(&Asked<'_>) -> Result<T>,
    ) -> Result<Answer<T>> {
        if !self.is_cut_off() {
            match self.answer_afresh(variant, request, &ask) {
                Err(Error::Store(StoreError::Unavailable(_) | StoreError::Busy)) => {}
                value => return Ok(Answer { value: value?, is_degraded: self.has_hole() }),
            }
        }
        Ok(Answer { value: self.put(variant, Reach::Memory, true, ask)?, is_degraded: true })
    }

    /// The same, if that needs no I/O.
    pub(crate) fn answer_at_once<T>(
        &self,
        variant: Option<&str>,
        request: &Request,
        ask: impl Fn(&Asked<'_>) -> Result<T>,
    ) -> Option<Answer<T>> {
        let is_cut_off = self.is_cut_off();
        if self.must_look(request) && !is_cut_off {
            return None;
        }
        let value = self.put(variant, Reach::Memory, is_cut_off, ask).ok()?;
        Some(Answer { value, is_degraded: is_cut_off || self.has_hole() })
    }

    /// Another node may have just taken this reader's events.
    fn must_look(&self, request: &Request) -> bool {
        self.store.is_shared() && request.reader.is_some()
    }

    fn put<T>(
        &self,
        variant: Option<&str>,
        reach: Reach<'_>,
        is_lenient: bool,
        ask: impl Fn(&Asked<'_>) -> Result<T>,
    ) -> Result<T> {
        let (replica, position) =
            variant.and_then(|name| self.find_variant(name)).unwrap_or((self.main(), 0));
        let (memory, lookup) = (replica.memory(), Lookup::new(reach, self.clock).with_model(self.model()));
        let answers = memory.engine.answers(&memory.engine.variants()[position], &lookup);
        ask(&if is_lenient { answers.lenient() } else { answers })
    }
}
