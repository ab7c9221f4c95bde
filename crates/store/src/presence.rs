use crate::{Result, Store};

/// The role of a process that serves the store.
pub const SERVING: &str = "serving";
/// The role of a process that is building state, and will then follow the change log from where it began.
pub const REPLAYING: &str = "replaying";

/// Shows every process that this one is in a role, until it is dropped or the process dies.
#[must_use = "the presence ends when this is dropped"]
pub struct Presence {
    _lock: Box<dyn Send + Sync>,
}

impl Presence {
    pub(crate) fn holding(lock: impl Send + Sync + 'static) -> Self {
        Self { _lock: Box::new(lock) }
    }
}

impl Store {
    /// Takes up a role, which any number of processes may share.
    pub fn attend(&self, role: &str) -> Result<Presence> {
        self.database.attend(role)
    }

    /// Whether any process is in a role, this one included.
    pub fn is_attended(&self, role: &str) -> Result<bool> {
        self.database.is_attended(role)
    }

    /// Attends as a server. A store in a folder admits only one.
    pub fn serve(&self) -> Result<Presence> {
        let admission = self.database.admit_server()?;
        Ok(Presence::holding((admission, self.attend(SERVING)?)))
    }
}
