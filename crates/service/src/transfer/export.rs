use std::path::Path;

use newsvane_ingest::{LogWriter, Provenance, State};
use newsvane_records::Timestamp;
use newsvane_store::{Choice, Erasure, Error, Failure, View};

use super::{Keys, Transfer};
use crate::articles::carriers::Addresses;
use crate::feeds::subscriptions::listed;
use crate::{Admin, Result, choice_kinds};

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
        let mut addresses = Addresses::new(&view);
        for dated in view.all_articles() {
            let dated = dated?;
            // Unmarked, an import would take these addresses for feeds that restrict it.
            let publishers_own = dated.feeds.is_empty() && !dated.article.feed_addresses().is_empty();
            let provenance = Provenance { first_seen: Some(dated.first_seen), publishers_own };
            log.article(&addresses.added_to(dated)?, provenance)?;
            count(&mut counts.articles);
        }
        for event in view.events_since(Timestamp::MIN) {
            log.event(&event?)?;
            count(&mut counts.events);
        }
        let choices =
            view.all_choices()?.into_iter().chain(view.all_reader_choices()?).chain(subscriptions(&view)?);
        let choices = choices.chain(view.erasures_after(0)?.into_iter().map(erasure));
        for Choice { kind, key, value } in choices.filter(|choice| keys.admits(&choice.kind)) {
            log.state(&State { kind, key, value })?;
            count(&mut counts.choices);
        }
        log.finish()?;
        let lost = view.faults().all().into_iter().filter(|faulty| faulty.failure == Failure::Unreadable);
        let lost = Vec::from_iter(lost.map(|faulty| faulty.id.to_string()));
        if !lost.is_empty() {
            return Err(Error::Damaged(format!("everything was exported but the articles {lost:?}")).into());
        }
        Ok(counts)
    }
}

/// It goes with the keys, which would otherwise bring the reader's tokens back to life.
fn erasure(Erasure { serial, reader, .. }: Erasure) -> Choice {
    Choice {
        kind: choice_kinds::ERASURE.into(),
        key: serial.to_string(),
        value: serde_json::json!((reader, serial)),
    }
}

/// The site's subscriptions and each reader's, as the choices that stand for them in a log.
fn subscriptions(view: &View) -> Result<Vec<Choice>> {
    let readers = view.subscribing_readers()?;
    let of_readers = readers.iter().map(|reader| (choice_kinds::FEEDS, reader.as_str(), Some(reader)));
    let mut choices = Vec::new();
    for (kind, key, reader) in [(choice_kinds::SITE_FEEDS, "site", None)].into_iter().chain(of_readers) {
        let list = listed(view, reader)?;
        if !list.is_empty() {
            choices.push(Choice { kind: kind.into(), key: key.into(), value: serde_json::json!(list) });
        }
    }
    Ok(choices)
}
