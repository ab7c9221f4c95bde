use newsvane_store::{Position, ScanCursor};
use serde::{Deserialize, Serialize};

/// Raise this with any change to the schema, the checkpoint or the terms that a text gives.
const FORMAT: u32 = 1;

/// How far the index has come. Each commit carries one, so work goes on from there after a restart.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Checkpoint {
    format: u32,
    /// The store's identity.
    store: i64,
    /// The position in the change log.
    pub position: i64,
    /// The position at which the latest scan of all articles began. Every document is marked with it.
    pub generation: i64,
    /// Where that scan is, until it ends.
    pub scan: Option<ScanCursor>,
    /// Whether any scan has ended. From then on the index answers, even during another.
    pub is_built: bool,
    /// The deletions seen. A deleted document's terms stay in the files until its segment is rewritten.
    pub deletions: u64,
    /// Those of them that are known to have left the files.
    pub expunged: u64,
}

impl Checkpoint {
    /// For an empty index.
    pub fn new(store: i64, Position(position): Position) -> Self {
        Self {
            format: FORMAT,
            store,
            position,
            generation: position,
            scan: Some(ScanCursor::START),
            is_built: false,
            deletions: 0,
            expunged: 0,
        }
    }

    /// There is none if the payload is of another format or store.
    pub fn read(payload: &str, store: i64) -> Option<Self> {
        let checkpoint: Self = serde_json::from_str(payload).ok()?;
        (checkpoint.format == FORMAT && checkpoint.store == store).then_some(checkpoint)
    }

    pub fn payload(&self) -> String {
        serde_json::json!(self).to_string()
    }
}

#[cfg(test)]
mod tests {
    use newsvane_text::search_terms;

    use super::*;
    use crate::tokens::encode;

    #[test]
    fn a_checkpoint_of_another_format_or_store_is_not_read() {
        let ours = Checkpoint::new(7, Position(3));
        assert_eq!(Checkpoint::read(&ours.payload(), 7), Some(ours));
        assert_eq!(Checkpoint::read(&ours.payload(), 8), None);
        assert_eq!(Checkpoint::read(&Checkpoint { format: FORMAT + 1, ..ours }.payload(), 7), None);
    }

    /// An index that was made with other terms would silently miss articles.
    #[test]
    fn the_format_is_raised_when_the_terms_change() {
        let terms = encode(&search_terms("The Banks’ café-lending: ２０２６ выборах 經濟"));
        assert_eq!(
            (FORMAT, terms.as_str()),
            (1, " 50c5d460 cd0a4e24 db183c2a 76e73ef0 1b2925a3 fa6ef469 31c3eab2db02544d")
        );
    }
}
