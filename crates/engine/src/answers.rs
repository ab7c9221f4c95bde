//! The questions that an engine answers.

use newsvane_records::Id;

use crate::inputs::{Loader, Needs};
use crate::pipeline::{self, Query};
use crate::{Engine, List, Method, ReaderView, Request, Source, TopicView, Variant, inspect};

/// Answers by one variant's settings and models. It waits for nothing but its source.
pub struct Answers<'a, S>(Loader<'a, S>);

impl Engine {
    /// Puts questions to one of this engine's variants, looking up in `source` whatever is not in memory.
    pub fn answers<'a, S: Source>(&'a self, variant: &'a Variant, source: &'a S) -> Answers<'a, S> {
        Answers(Loader { engine: self, variant, source, is_lenient: false })
    }
}

impl<S: Source> Answers<'_, S> {
    /// Makes do with as much of a reader and their articles as is in memory, for when the source is away.
    pub fn lenient(self) -> Self {
        Self(Loader { is_lenient: true, ..self.0 })
    }

    /// A page of articles that the reader has not read. Where the method has too little to say, what is trending
    /// and then what is new fill the page.
    pub fn recommend(&self, request: &Request) -> Result<List, S::Error> {
        self.answer(request, Needs::default(), pipeline::recommend)
    }

    /// Every id given, once, best first. Those that are unknown or may not be shown come last.
    pub fn rank(&self, request: &Request, ids: &[Id]) -> Result<List, S::Error> {
        let articles = Vec::from_iter(ids.iter().map(Id::fingerprint));
        self.answer(request, Needs { articles: &articles, whole_history: false }, |query| {
            pipeline::rank(query, ids)
        })
    }

    /// Articles like this one in words or in readers. There is no list for one that is unknown or may not be shown.
    ///
    /// The request's method and context are not used.
    pub fn related(&self, id: &Id, request: &Request) -> Result<Option<List>, S::Error> {
        let request = Request { context: vec![id.clone()], method: Method::Blend, ..request.clone() };
        self.answer(&request, Needs::default(), |query| pipeline::related(query, id.fingerprint()))
    }

    /// Whether an article is among those that [`recommend`](Self::recommend) would score. It tells a miss at
    /// retrieval from a miss at scoring.
    pub fn retrieves(&self, request: &Request, id: &Id) -> Result<bool, S::Error> {
        let is_candidate = |query: &Query<'_>| {
            query.corpus.slot(id.fingerprint()).is_some_and(|slot| pipeline::retrieve(query).contains(&slot))
        };
        self.answer(request, Needs::default(), is_candidate)
    }

    /// The interests of the request's reader, if anything is known of them.
    pub fn interests(&self, request: &Request) -> Result<Option<ReaderView>, S::Error> {
        self.answer(request, Needs { articles: &[], whole_history: true }, inspect::interests)
    }

    /// Whether the request's reader has read, liked and followed nothing. This costs far less than their interests.
    pub fn is_newcomer(&self, request: &Request) -> Result<bool, S::Error> {
        self.answer(request, Needs::default(), |query| {
            query.reader.reads == 0 && query.persona.last_liked().is_none()
        })
    }

    /// Whether a reader's lists are for nobody but themselves.
    pub fn is_private(&self, reader: &Id) -> Result<bool, S::Error> {
        Ok(self.0.reader(reader)?.choices.is_some_and(|choices| choices.is_private))
    }

    /// The current topics, the largest first, each with up to the request's count of articles.
    pub fn topics(&self, request: &Request) -> Result<Vec<TopicView>, S::Error> {
        self.answer(request, Needs::default(), inspect::topics)
    }

    fn answer<T>(
        &self,
        request: &Request,
        needs: Needs<'_>,
        answer: impl FnOnce(&Query<'_>) -> T,
    ) -> Result<T, S::Error> {
        let inputs = self.0.load(request, needs)?;
        Ok(answer(&Query::new(&inputs, request)))
    }
}
