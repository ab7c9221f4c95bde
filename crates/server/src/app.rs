use std::sync::Arc;

use axum::Json;
use axum::http::StatusCode;
use newsvane_service::{List, Question, Service};
use tokio::sync::Semaphore;

use crate::Settings;
use crate::gate::Gate;
use crate::metrics::Metrics;
use crate::problem::{Code, Problem, Reply};

/// What every request shares.
pub struct Shared {
    pub service: Arc<Service>,
    pub gate: Gate,
    pub metrics: Metrics,
    workers: Arc<Semaphore>,
    /// Apart, so that writes that are waiting for the store cannot crowd lists out.
    list_workers: Arc<Semaphore>,
}

/// The state that a route extracts.
pub type App = axum::extract::State<Arc<Shared>>;

impl Shared {
    pub fn new(service: Arc<Service>, settings: &Settings) -> Arc<Self> {
        let [workers, list_workers] =
            [(); 2].map(|()| Arc::new(Semaphore::new(settings.busy_requests.get() as usize)));
        Arc::new(Self { service, gate: Gate::new(settings), metrics: Metrics::new(), workers, list_workers })
    }

    /// Runs work that may wait for the store on a thread of its own, or sheds it if too much is waiting.
    pub async fn blocking<T: Send + 'static>(
        &self,
        work: impl FnOnce(&Service) -> Reply<T> + Send + 'static,
    ) -> Reply<T> {
        self.on_one_of(&self.workers, work).await
    }

    /// Like `call`, for a list that needs the store.
    pub async fn answer(&self, question: Question) -> Reply<Json<List>> {
        self.on_one_of(&self.list_workers, |service| Ok(Json(service.lists.answer(question)?))).await
    }

    async fn on_one_of<T: Send + 'static>(
        &self,
        workers: &Arc<Semaphore>,
        work: impl FnOnce(&Service) -> Reply<T> + Send + 'static,
    ) -> Reply<T> {
        let permit = workers.clone().try_acquire_owned().map_err(|_| Problem::overloaded())?;
        let service = self.service.clone();
        let task = tokio::task::spawn_blocking(move || {
            // The permit goes with the work, which carries on if the client hangs up.
            let _permit = permit;
            work(&service)
        });
        task.await.map_err(|_| Problem::new(Code::Internal, "the server failed: see its log"))?
    }

    /// Like `blocking`, for one call of the service whose result is the reply.
    pub async fn call<T: Send + 'static>(
        &self,
        work: impl FnOnce(&Service) -> newsvane_service::Result<T> + Send + 'static,
    ) -> Reply<Json<T>> {
        self.blocking(|service| Ok(Json(work(service)?))).await
    }

    /// Like `call`, for a reply with no body.
    pub async fn perform(
        &self,
        work: impl FnOnce(&Service) -> newsvane_service::Result<()> + Send + 'static,
    ) -> Reply<StatusCode> {
        self.call(work).await.map(|_| StatusCode::NO_CONTENT)
    }
}
