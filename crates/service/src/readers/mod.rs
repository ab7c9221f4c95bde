//! What is held about a reader, and their say over it.

mod interests;
pub(crate) mod preferences;
mod shelves;

use std::collections::BTreeMap;
use std::sync::Arc;

use newsvane_records::{Event, Id};
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

pub use self::interests::Profile;
pub use self::preferences::PreferenceChanges;
use crate::feeds::subscriptions;
use crate::{Access, ActingFor, Articles, Caller, Error, Feeds, Node, Result, Role, Search, choice_kinds};

/// Everything that is stored about a reader.
#[derive(Clone, Debug, Serialize, ToSchema)]
pub struct ReaderExport {
    /// The reader's id.
    pub reader: Id,
    /// Their events, in time order.
    pub events: Vec<Event>,
    /// Their choices, by kind.
    pub choices: BTreeMap<String, serde_json::Value>,
}

/// The visitor who has signed in. Give one of the two fields.
#[derive(Clone, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct Visitor {
    /// The visitor's id, which only an admin may give.
    pub visitor: Option<Id>,
    /// The visitor's token.
    pub token: Option<String>,
}

/// What a merge did.
#[derive(Clone, Copy, Debug, Serialize, ToSchema)]
pub struct Merged {
    /// The events that the account gained.
    pub events: usize,
}

/// What is held about each reader.
pub struct Readers {
    node: Arc<Node>,
    access: Arc<Access>,
    articles: Arc<Articles>,
    feeds: Arc<Feeds>,
    search: Arc<Search>,
}

impl Readers {
    pub(crate) fn new(
        node: Arc<Node>,
        access: Arc<Access>,
        articles: Arc<Articles>,
        feeds: Arc<Feeds>,
        search: Arc<Search>,
    ) -> Self {
        Self { node, access, articles, feeds, search }
    }

    /// Everything that is stored about a reader.
    pub fn export(&self, reader: &ActingFor) -> Result<ReaderExport> {
        let reader = reader.id();
        let view = self.node.read()?;
        if !view.knows_reader(reader)? {
            return Err(Error::NotFound("reader"));
        }
        let choices = view.reader_choices(reader)?.into_iter().map(|choice| (choice.kind, choice.value));
        let mut choices = BTreeMap::from_iter(choices);
        let feeds = subscriptions::listed(&view, Some(reader))?;
        if !feeds.is_empty() {
            choices.insert(choice_kinds::FEEDS.into(), serde_json::json!(feeds));
        }
        Ok(ReaderExport { reader: reader.clone(), events: view.history(reader)?, choices })
    }

    /// Erases a reader, known or not. When this succeeds, the id is in none of the store's files.
    ///
    /// Nor is anything of the articles that went with them in this node's search index.
    pub fn erase(&self, reader: &ActingFor) -> Result<()> {
        if self.feeds.erase_reader(reader.id())? {
            // The stored snapshots hold the same articles.
            self.node.replace_snapshots()?;
        }
        self.node.store().erase_reader(reader.id())?;
        self.node.catch_up()?;
        self.search.scrub()
    }

    /// Moves a visitor's events and choices to an account. Doing it again moves whatever has come since.
    pub fn merge_visitor(&self, caller: &Caller, account: &ActingFor, visitor: Visitor) -> Result<Merged> {
        let account = account.id();
        let visitor = match (visitor.visitor, visitor.token) {
            (Some(id), None) => caller.admin().map(|_| id)?,
            (None, Some(token)) => match self.access.authenticate(&token).as_ref().map(Caller::role) {
                Ok(Role::Reader { id, visitor: true }) => id.clone(),
                _ => {
                    return Err(Error::invalid("token", "this is not a visitor's token that is still valid"));
                }
            },
            _ => return Err(Error::invalid("visitor", "give either the visitor's id or their token")),
        };
        self.node.write(|writer| {
            preferences::merge(writer, &visitor, account)?;
            shelves::merge(writer, &visitor, account)?;
            Ok(Merged { events: writer.merge_readers(&visitor, account)? })
        })
    }
}
