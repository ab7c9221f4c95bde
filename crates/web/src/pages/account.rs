//! Taking away, or erasing, all that is held about the reader.

use axum::http::HeaderMap;
use axum::http::header::{CONTENT_DISPOSITION, CONTENT_TYPE};
use axum::response::IntoResponse;
use newsvane_service::{Error, ReaderExport};

use super::sign_in::{Leaving, leave};
use crate::failure::{Failure, Reply};
use crate::form::Posted;
use crate::visit::Visit;

pub async fn export(visit: Visit) -> Reply<impl IntoResponse> {
    let disposition = "attachment; filename=\"newsvane.json\"";
    Ok(([(CONTENT_TYPE, "application/json"), (CONTENT_DISPOSITION, disposition)], visit.run(json).await?))
}

pub async fn erase(request: HeaderMap, form: Posted<Leaving>) -> Reply<impl IntoResponse> {
    form.0.clone().run(|visit| Ok(visit.service.readers.erase(visit.reader.acting_for())?)).await?;
    leave(request, form).await
}

fn json(visit: &Visit) -> Reply<String> {
    let export = match visit.service.readers.export(visit.reader.acting_for()) {
        Err(Error::NotFound(_)) => ReaderExport {
            reader: visit.reader.id().clone(),
            events: Vec::new(),
            choices: Default::default(),
        },
        export => export?,
    };
    serde_json::to_string_pretty(&export).map_err(Failure::internal)
}
