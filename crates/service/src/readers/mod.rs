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
use crate::access::invited::{is_invited, refuse_onlooker};
use crate::erasure::Erasure;
use crate::feeds::subscriptions;
use crate::{Access, ActingFor, Admin, Articles, Caller, Error, Node, Result, Role, choice_kinds};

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
    erasure: Arc<Erasure>,
}

impl Readers {
    pub(crate) fn new(
        node: Arc<Node>,
        access: Arc<Access>,
        articles: Arc<Articles>,
        erasure: Arc<Erasure>,
    ) -> Self {
        Self { node, access, articles, erasure }
    }

    /// Everything that is stored about a reader.
    pub fn export(&self, reader: &ActingFor) -> Result<ReaderExport> {
        let view = self.node.read()?;
        refuse_onlooker(&view, reader)?;
        let reader = reader.id();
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

    /// Erases a reader, known or not, and voids their credentials.
    ///
    /// When this succeeds, nothing of them or of the articles that went with them is in the store, its snapshots or
    /// this node's search index. If it fails after its first transaction, a server finishes it.
    pub fn erase(&self, reader: &ActingFor) -> Result<()> {
        self.erasure.erase(reader)
    }

    /// Whether a reader was invited or has feeds of their own, so that the console is not to show their lists.
    pub fn is_private(&self, _: &Admin, reader: &Id) -> Result<bool> {
        let view = self.node.read()?;
        Ok(is_invited(&view, reader)? || !view.subscriptions(Some(reader))?.is_empty())
    }

    /// Moves a visitor's events and choices to an account. Doing it again moves whatever has come since.
    pub fn merge_visitor(&self, caller: &Caller, account: &ActingFor, visitor: Visitor) -> Result<Merged> {
        let visitor = match (visitor.visitor, visitor.token) {
            (Some(id), None) => caller.admin()?.acting_for(id),
            (None, Some(token)) => self.visitor_with(&token).ok_or_else(|| {
                Error::invalid("token", "this is not a visitor's token that is still valid")
            })?,
            _ => return Err(Error::invalid("visitor", "give either the visitor's id or their token")),
        };
        self.node.write_with(account.pass(), |writer| {
            [&visitor, account].into_iter().try_for_each(|reader| refuse_onlooker(writer, reader))?;
            let (visitor, account) = (visitor.id(), account.id());
            preferences::merge(writer, visitor, account)?;
            shelves::merge(writer, visitor, account)?;
            Ok(Merged { events: writer.merge_readers(visitor, account)? })
        })
    }

    fn visitor_with(&self, token: &str) -> Option<ActingFor> {
        let caller = self.access.authenticate(token).ok()?;
        let Role::Reader { id, visitor: true } = caller.role() else { return None };
        caller.acting_for(id.clone()).ok()
    }
}
