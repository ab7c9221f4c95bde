//! The sessions that were ended before they expired. The records name no reader.

use std::sync::Arc;

use foldhash::HashSet;
use newsvane_records::Timestamp;
use newsvane_store::{View, Writer};

use crate::{Result, choice_kinds};

const LATEST: &str = "session";

#[derive(Clone, Default)]
pub(super) struct SignOuts {
    /// The session that ended last. While that is the same, the rest need not be read again.
    latest: Option<String>,
    sessions: Arc<HashSet<String>>,
}

impl SignOuts {
    pub fn refreshed(&self, view: &View) -> Result<Self> {
        let latest = view.choice(choice_kinds::LATEST_SIGN_OUT, LATEST)?;
        if latest == self.latest {
            return Ok(self.clone());
        }
        let ended = view.choices::<Timestamp>(choice_kinds::SIGN_OUT)?;
        Ok(Self { latest, sessions: Arc::new(ended.into_iter().map(|choice| choice.key).collect()) })
    }

    pub fn contains(&self, session: &str) -> bool {
        self.sessions.contains(session)
    }

    /// Stores one more, and deletes those of sessions that have expired since.
    pub fn add(writer: &mut Writer, session: &str, expires: Timestamp) -> Result<()> {
        let now = Timestamp::now();
        for earlier in writer.choices::<Timestamp>(choice_kinds::SIGN_OUT)? {
            if earlier.value <= now {
                writer.delete_choice(choice_kinds::SIGN_OUT, &earlier.key)?;
            }
        }
        writer.set_choice(choice_kinds::SIGN_OUT, session, &expires)?;
        Ok(writer.set_choice(choice_kinds::LATEST_SIGN_OUT, LATEST, &session)?)
    }
}
