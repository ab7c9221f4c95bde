//! Subscriptions in and out as OPML.

use std::collections::HashMap;

use axum::body::{Body, Bytes};
use axum::http::HeaderMap;
use axum::http::header::{CONTENT_DISPOSITION, CONTENT_TYPE};
use axum::response::{IntoResponse, Response};

use super::feeds::refusal;
use crate::address::{Back, see};
use crate::failure::{Failure, Reply};
use crate::visit::Visit;

pub async fn export(visit: Visit) -> Reply<impl IntoResponse> {
    let file = visit.run(|visit| Ok(visit.service.feeds.export_opml(&visit.reader.subscriber())?)).await?;
    let disposition = "attachment; filename=\"newsvane.opml\"";
    Ok(([(CONTENT_TYPE, "text/x-opml; charset=utf-8"), (CONTENT_DISPOSITION, disposition)], file))
}

pub async fn import(visit: Visit, request: HeaderMap, body: Body) -> Reply<Response> {
    let mut fields = fields(&request, body).await.map_err(Failure::input)?;
    let [csrf, back, file] = ["csrf", "back", "file"].map(|name| fields.remove(name).unwrap_or_default());
    visit.require_proof(&csrf)?;
    let back = Back::from(String::from_utf8_lossy(&back).into_owned());
    let import = move |visit: &Visit| match visit.service.feeds.import_opml(&visit.reader.subscriber(), &file)
    {
        Ok(counts) => {
            Ok(see(&format!("{}?imported={}&skipped={}", back.0, counts.new, counts.skipped.len())))
        }
        Err(error) => refusal(visit, error, "", &back),
    };
    visit.run(import).await
}

async fn fields(request: &HeaderMap, body: Body) -> multer::Result<HashMap<String, Bytes>> {
    let media_type = request.get(CONTENT_TYPE).and_then(|value| value.to_str().ok()).unwrap_or_default();
    let mut parts = multer::Multipart::new(body.into_data_stream(), multer::parse_boundary(media_type)?);
    let mut fields = HashMap::new();
    while let Some(field) = parts.next_field().await? {
        fields.insert(field.name().unwrap_or_default().to_owned(), field.bytes().await?);
    }
    Ok(fields)
}
