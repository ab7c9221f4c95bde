//! The argument that chooses a model of meaning.

use newsvane_encoder::Model;

#[derive(clap::Args)]
pub struct Choice {
    /// A sentence model: its name on the Hugging Face hub, a folder, or none
    /// [default: sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2]
    #[arg(long, env = "NEWSVANE_MODEL", value_name = "MODEL", default_value = "", hide_default_value = true)]
    pub model: Model,
}
