//! The sentence model, and how far the articles have their vectors.

use askama::Template;
use axum::response::Response;
use newsvane_service::{EmbeddingOverview, ModelState, Unused};
use serde::Deserialize;

use super::figures::Count;
use super::words::Words;
use crate::address::{Back, see};
use crate::failure::Reply;
use crate::form::Posted;
use crate::model_offer::ModelOffer;
use crate::visit::Visit;

pub const PATH: &str = "/console/meaning";

#[derive(Deserialize)]
pub struct Download {
    #[serde(default)]
    back: Back,
}

#[derive(Template)]
#[template(path = "console/meaning.html")]
struct View<'a> {
    t: Words,
    offer: ModelOffer<'a>,
    overview: EmbeddingOverview,
}

pub async fn show(visit: Visit) -> Reply {
    let work = |visit: &Visit| {
        let overview = visit.service.embeddings.overview(visit.admin()?)?;
        let offer = ModelOffer { t: visit.t, visit, state: overview.model.clone(), back: PATH };
        Ok(super::page(visit, PATH, &View { t: Words::of(visit), offer, overview })?.with("model.js"))
    };
    visit.run(work).await
}

pub async fn download(Posted(visit, Download { back }): Posted<Download>) -> Reply<Response> {
    visit.service.embeddings.fetch_model(visit.admin()?);
    Ok(see(&back.0))
}

impl View<'_> {
    fn note(&self) -> Option<&str> {
        match (&self.overview.model, self.overview.unused) {
            (ModelState::Off, _) => Some(self.t.model_off()),
            (_, Some(Unused::Disagrees)) => Some(self.t.model_disagrees()),
            (_, Some(Unused::AnotherLeads)) => Some(self.t.another_model()),
            _ => None,
        }
    }
}
