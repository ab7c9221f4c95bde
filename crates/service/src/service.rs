use std::sync::Arc;

use newsvane_store::Store;

use crate::erasure::Erasure;
use crate::node::Progress;
use crate::retention::Retention;
use crate::{
    Access, Articles, Clock, Embeddings, Events, Experiments, Feeds, Insight, Lists, Node, Quotas, Readers,
    Result, Search, Settings, Transfer,
};

/// The parts, wired together over one store. Their methods block, and any number of threads may call them.
///
/// A part depends only on parts that are listed before it.
pub struct Service {
    /// The clock, readiness and health.
    pub node: Arc<Node>,
    /// Keys, tokens and sessions.
    pub access: Arc<Access>,
    /// The sentence model, and articles' vectors.
    pub embeddings: Arc<Embeddings>,
    /// Stored articles, and what editors decide about them.
    pub articles: Arc<Articles>,
    /// What one member of the public may add to the store.
    pub quotas: Arc<Quotas>,
    /// What readers do.
    pub events: Arc<Events>,
    /// A/B tests.
    pub experiments: Arc<Experiments>,
    /// Recommendations.
    pub lists: Arc<Lists>,
    /// Subscriptions and polling.
    pub feeds: Arc<Feeds>,
    /// Search over every stored article.
    pub search: Arc<Search>,
    /// What is held about each reader.
    pub readers: Arc<Readers>,
    /// The console's figures.
    pub insight: Arc<Insight>,
    /// Import and export.
    pub transfer: Arc<Transfer>,
    pub(crate) erasure: Arc<Erasure>,
    pub(crate) retention: Arc<Retention>,
}

impl Service {
    /// A service that can write, import and export at once. Lists need [`load`](Self::load).
    pub fn new(store: Store, settings: Settings, clock: Clock) -> Result<Self> {
        let node = Arc::new(Node::new(store, &settings, clock)?);
        let Settings { limits, storage, feeds, .. } = settings;
        let access = Arc::new(Access::new(node.clone())?);
        let embeddings = Arc::new(Embeddings::new(node.clone()));
        let articles = Arc::new(Articles::new(node.clone(), embeddings.clone(), limits));
        let quotas = Arc::new(Quotas::new(&limits));
        let events = Arc::new(Events::new(node.clone(), quotas.clone(), limits));
        let experiments = Arc::new(Experiments::new(node.clone())?);
        let lists = Arc::new(Lists::new(node.clone(), experiments.clone(), limits));
        let feeds = Arc::new(Feeds::new(node.clone(), feeds, limits));
        let search = Arc::new(Search::new(node.clone(), articles.clone(), &storage)?);
        let erasure =
            Arc::new(Erasure::new(node.clone(), access.clone(), feeds.clone(), search.clone(), &storage));
        let readers = Arc::new(Readers::new(node.clone(), access.clone(), articles.clone(), erasure.clone()));
        let insight = Arc::new(Insight::new(node.clone(), experiments.clone(), lists.clone()));
        let transfer = Arc::new(Transfer::new(node.clone(), limits));
        let retention = Arc::new(Retention::new(node.clone(), &storage));
        Ok(Self {
            node,
            access,
            embeddings,
            articles,
            quotas,
            events,
            experiments,
            lists,
            feeds,
            search,
            readers,
            insight,
            transfer,
            erasure,
            retention,
        })
    }

    /// Builds the engines from snapshots or from the log. `progress` is told the events done and their total.
    pub fn load(&self, progress: Progress) -> Result<()> {
        self.embeddings.keep_in_step()?;
        self.node.load(progress)?;
        if self.node.store().is_shared() {
            // Made with the first token, it would reach the other nodes after the token did.
            self.access.ensure_secret()?;
        }
        // Keys may have been revoked meanwhile.
        self.refresh_mirrors()?;
        self.node.become_ready()
    }

    /// Takes in the keys, sign-outs, erasures and experiments that other processes have written.
    pub(crate) fn refresh_mirrors(&self) -> Result<()> {
        self.access.refresh()?;
        self.experiments.refresh()
    }
}
