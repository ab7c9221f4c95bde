//! The reader's pages, one module each.

mod appearance;
mod sign_in;

use axum::routing::{get, post};

use crate::Routes;

pub fn routes() -> Routes {
    Routes::new()
        .route("/sign-in", get(sign_in::show).post(sign_in::submit))
        .route("/sign-out", post(sign_in::leave))
        .route("/appearance", post(appearance::choose))
}
