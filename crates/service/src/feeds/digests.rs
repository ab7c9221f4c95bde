//! The digests by which a poll knows an entry again. They are stored, so they must never change.

use newsvane_feeds::Entry;
use newsvane_store::Seen;
use serde_json::json;

use crate::articles::carriers::shown_text;

/// The date and the source are in no digest, as many feeds change those with every request.
pub(super) fn seen_as(Entry { guid, article }: &Entry) -> Seen {
    Seen {
        key: digest(guid.as_deref().unwrap_or(&article.id)),
        text: digest(&json!(shown_text(article)).to_string()),
        labels: digest(&json!([article.categories, article.language]).to_string()),
        article: article.id.clone(),
    }
}

/// Also stands for an address in ids, which outlast an erasure in events.
pub(super) fn digest(text: &str) -> String {
    blake3::hash(text.as_bytes()).to_hex()[..32].into()
}
