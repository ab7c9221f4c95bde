//! The offer to download the sentence model, which the first-run page and the console make to an admin.

use askama::Template;
use newsvane_service::ModelState;

use crate::visit::Visit;
use crate::words::Words;

/// Put it in an element with the id `model`, which `model.js` keeps up to date.
#[derive(Template)]
#[template(path = "model_offer.html")]
pub struct ModelOffer<'a> {
    pub t: Words,
    pub visit: &'a Visit,
    pub state: ModelState,
    pub back: &'a str,
}

impl ModelOffer<'_> {
    fn megabytes(&self, bytes: &u64) -> u64 {
        (bytes + 500_000) / 1_000_000
    }
}
