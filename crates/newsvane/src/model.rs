//! The argument that chooses a model of meaning.

use anyhow::Context;
use newsvane_encoder::{Cache, Model};
use newsvane_service::Service;

use crate::data::OPERATOR;

#[derive(clap::Args)]
pub struct Choice {
    /// A sentence model: its name on the Hugging Face hub, a folder, or none
    /// [default: sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2, once it is fetched]
    #[arg(long, env = "NEWSVANE_MODEL", value_name = "MODEL", default_value = "", hide_default_value = true)]
    pub model: Model,
}

const FAILURE: &str = "cannot load the sentence model (--model none goes without)";

impl Choice {
    /// Gives the model to a server.
    pub fn serve(&self, service: &Service) -> anyhow::Result<()> {
        service.embeddings.serve_model(&OPERATOR, &self.model, Cache::of_user()).context(FAILURE)
    }

    /// Gives it to a command that ends.
    pub fn lend(&self, service: &Service) -> anyhow::Result<()> {
        service.embeddings.use_model(&OPERATOR, &self.model, Cache::of_user()).context(FAILURE)
    }
}
