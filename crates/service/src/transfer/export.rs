use std::path::Path;

use newsvane_ingest::{LogWriter, State};
use newsvane_records::Timestamp;
use newsvane_store::Choice;

use super::{Keys, Transfer};
use crate::{Admin, Result};

/// What an export wrote.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Exported {
    /// The number of articles.
    pub articles: u64,
    /// The number of events.
    pub events: u64,
    /// The number of choices.
    pub choices: u64,
}

impl Transfer {
    /// Writes one moment of the store to `folder` as a log, calling `progress` after each record.
    pub fn export(&self, _: &Admin, folder: &Path, keys: Keys, progress: impl Fn()) -> Result<Exported> {
        let view = self.node.read()?;
        let mut log = LogWriter::create(folder)?;
        let mut counts = Exported::default();
        let count = |counter: &mut u64| {
            *counter += 1;
            progress();
        };
        for dated in view.all_articles() {
            let dated = dated?;
            log.article(&dated.article, Some(dated.first_seen))?;
            count(&mut counts.articles);
        }
        for event in view.events_since(Timestamp::MIN) {
            log.event(&event?)?;
            count(&mut counts.events);
        }
        let choices = view.all_choices()?.into_iter().chain(view.all_reader_choices()?);
        for Choice { kind, key, value } in choices.filter(|choice| keys.admits(&choice.kind)) {
            log.state(&State { kind, key, value })?;
            count(&mut counts.choices);
        }
        log.finish()?;
        Ok(counts)
    }
}
