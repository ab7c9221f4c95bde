//! Going through every article in many short views, so that no erasure waits for the whole of it.

use newsvane_records::Timestamp;
use serde::{Deserialize, Serialize};

use crate::tables::Mark;
use crate::{Result, View};

/// How far a scan has come. It holds in any later view of the same store.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct ScanCursor(Mark);

impl ScanCursor {
    /// Before every article.
    pub const START: Self = Self((Timestamp::MIN, 0));
}

impl View {
    /// The [keys](Self::articles_by_key) of the next `limit` articles, and where to go on unless that is all.
    ///
    /// An article that changes during a scan may be missed or met twice, so follow the change log as well.
    pub fn scan_articles(&self, from: ScanCursor, limit: usize) -> Result<(Vec<u64>, Option<ScanCursor>)> {
        let (mut keys, mut cursor) = (Vec::new(), from);
        // A page may be short without being the last.
        while keys.len() < limit {
            let page = self.tables.documents_after(cursor.0, limit - keys.len())?;
            let Some(mark) = page.last().and_then(|last| Some((last.row.entry?, last.row.number))) else {
                return Ok((keys, None));
            };
            keys.extend(page.iter().map(|document| document.id.fingerprint()));
            cursor = ScanCursor(mark);
        }
        Ok((keys, Some(cursor)))
    }
}
