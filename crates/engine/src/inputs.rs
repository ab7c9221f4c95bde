//! Everything that a list is a function of, and how that is loaded. Serving, training and evaluation all come this way.

use std::sync::Arc;

use newsvane_records::{Action, Id, Kind, Viewer};

use crate::archive::Documents;
use crate::corpus::{ArticleKey, Corpus};
use crate::profile::{About, Basis, Judgement, Profile};
use crate::readers::{Known, Reader, ReaderKey, Verdict};
use crate::variant::Models;
use crate::{Engine, Method, Request, Settings, Source, State, Variant};

/// Nothing in here changes, and no lock guards it.
pub(crate) struct Inputs {
    /// With the articles that the request names, even those that are not live.
    pub state: Arc<State>,
    pub models: Arc<Models>,
    pub settings: Arc<Settings>,
    pub key: Option<ReaderKey>,
    /// With the request's context as just read.
    pub reader: Arc<Reader>,
    pub viewer: Viewer,
    /// Without the context.
    pub profile: Arc<Profile>,
    /// What the context adds to the profile's history.
    pub context: Vec<Judgement>,
    /// Those of the reader's articles that are needed and are not live.
    pub archived: Documents,
    pub has_personal_model: bool,
}

/// What a request needs besides its reader and its context.
#[derive(Clone, Copy, Default)]
pub(crate) struct Needs<'a> {
    pub articles: &'a [ArticleKey],
    /// Every article of the reader's history, and not only their profile.
    pub whole_history: bool,
}

pub(crate) struct Loader<'a, S> {
    pub engine: &'a Engine,
    pub variant: &'a Variant,
    pub source: &'a S,
    /// Whether to do without whatever the source cannot give.
    pub is_lenient: bool,
}

impl<S: Source> Loader<'_, S> {
    /// The inputs as they are now.
    pub fn load(&self, request: &Request, needs: Needs<'_>) -> Result<Inputs, S::Error> {
        let known = request.reader.as_ref().map(|id| self.reader(id)).transpose()?;
        self.load_at(self.engine.state(), known.unwrap_or_default(), request, needs)
    }

    pub fn reader(&self, id: &Id) -> Result<Known, S::Error> {
        let readers = &self.engine.readers;
        if self.is_lenient { Ok(readers.peek(id.fingerprint())) } else { readers.load(id, self.source) }
    }

    /// The inputs for a state and a reader that were put by earlier.
    pub fn load_at(
        &self,
        mut state: Arc<State>,
        known: Known,
        request: &Request,
        needs: Needs<'_>,
    ) -> Result<Inputs, S::Error> {
        let (models, settings) = (self.variant.models(), self.variant.settings.clone());
        let key = request.reader.as_ref().map(|id| id.fingerprint());
        let has_personal_model = !state.crowd.reads.has_more_readers_than(settings.blend.small_crowd);
        let basis = Basis {
            corpus: &state.corpus,
            reader: &known.reader,
            reader_revision: known.revision,
            choices: known.choices.as_ref(),
            topics: models.topics.intake,
            settings: &settings,
        };
        let profile = self.profile(key, basis, has_personal_model)?;

        let reads_history = match request.method {
            Method::Blend => has_personal_model,
            Method::MttStatic | Method::Rocchio | Method::Lda | Method::LdaCf => true,
            Method::Mtt | Method::Trending | Method::CoRead | Method::Newest => false,
        };
        let history = if reads_history || needs.whole_history { &profile.history[..] } else { &[] };
        let recent = known.reader.recent_reads().map(|read| read.article);
        let met = history.iter().filter_map(Judgement::article).chain(recent).chain(profile.last_liked());
        let archived = self.archived(met, &state.corpus)?;

        let context = Vec::from_iter(request.context.iter().map(|id| id.fingerprint()));
        for document in
            self.archived(context.iter().chain(needs.articles).copied(), &state.corpus)?.into_values()
        {
            Arc::make_mut(&mut state).corpus.borrow(Arc::unwrap_or_clone(document));
        }
        let own = known.choices.map(|choices| choices.feeds.clone()).unwrap_or_default();
        let viewer = Viewer { site: state.corpus.site_feeds.clone(), own };
        let mut inputs = Inputs {
            state,
            models,
            settings,
            key,
            reader: known.reader,
            viewer,
            profile,
            context: Vec::new(),
            archived,
            has_personal_model,
        };
        context.into_iter().for_each(|article| inputs.read_in_context(article, request));
        Ok(inputs)
    }

    fn profile(
        &self,
        key: Option<ReaderKey>,
        basis: Basis<'_>,
        has_personal_model: bool,
    ) -> Result<Arc<Profile>, S::Error> {
        let cached = key.and_then(|key| self.variant.profiles.get(key));
        if let Some(current) = cached.as_ref().filter(|cached| cached.is_current(basis)) {
            return Ok(current.clone());
        }
        let load = |history: &[Judgement]| {
            self.archived(history.iter().filter_map(Judgement::article), basis.corpus)
        };
        let profile = Arc::new(Profile::new(cached.as_deref(), basis, load)?);
        if let Some(key) = key
            && !self.is_lenient
            && !cached.is_some_and(|cached| cached.is_ahead_of(basis))
        {
            self.variant.profiles.keep(key, &profile, has_personal_model);
        }
        Ok(profile)
    }

    fn archived(
        &self,
        articles: impl Iterator<Item = ArticleKey>,
        corpus: &Corpus,
    ) -> Result<Documents, S::Error> {
        match self.engine.archive.load(articles, corpus, self.source) {
            Err(_) if self.is_lenient => Ok(Documents::default()),
            loaded => loaded,
        }
    }
}

impl Inputs {
    fn read_in_context(&mut self, article: ArticleKey, request: &Request) {
        if self.state.corpus.slot(article).is_none() {
            return;
        }
        // A millisecond apart, to keep their order.
        let time = request.now.max(self.reader.last_active.plus_seconds(0.0015));
        let verdict = self.reader.interaction(article).and_then(|interaction| interaction.verdict());
        if verdict.is_none_or(|verdict| verdict == Verdict::Skipped) {
            self.context.push(Judgement { about: About::Article(article), time, verdict: Verdict::Found });
        }
        Arc::make_mut(&mut self.reader).record(&Action { article, kind: Kind::Read, time, is_listed: false });
    }
}
