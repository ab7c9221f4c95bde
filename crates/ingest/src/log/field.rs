//! The fields of a log, and which column holds each.

use std::str::FromStr;

use crate::InvalidOption;

macro_rules! fields {
    ($($field:ident $name:literal),*) => {
        /// A field of an article, an event or a choice.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Field { $($field),* }

        impl Field {
            pub const ALL: &[Self] = &[$(Self::$field),*];

            pub fn name(self) -> &'static str {
                match self { $(Self::$field => $name),* }
            }
        }
    };
}

fields! {
    Reader "reader", Article "article", Time "time", Kind "kind", List "list", Placement "placement",
    Seconds "seconds", Position "position", EventId "event_id", Uncounted "uncounted",
    Id "id", Title "title", Summary "summary", Body "body", BodyHtml "body_html",
    Url "url", Image "image", Source "source", Language "language", Categories "categories", Tags "tags",
    Published "published", Expires "expires", Attributes "attributes", Embedding "embedding",
    FirstSeen "first_seen",
    PublishersOwn "publishers_own", Key "key", Value "value"
}

impl Field {
    /// The fields of an event, in the order of an exported table.
    pub const OF_EVENT: &[Self] = Self::ALL.split_at(Self::Id as usize).0;
    pub const OF_ARTICLE: &[Self] = Self::ALL.split_at(Self::Key as usize).0.split_at(Self::Id as usize).1;
    pub const OF_STATE: &[Self] = &[Self::Kind, Self::Key, Self::Value];

    /// Its name in a file. One `--map` serves articles and events, so there the two ids need different names.
    pub fn column(self) -> &'static str {
        if self == Self::EventId { Self::Id.name() } else { self.name() }
    }
}

/// A file's own names for fields, written as `reader=user_id,article=item_id,time=timestamp`.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct ColumnMap(Vec<(Field, String)>);

impl ColumnMap {
    /// Whether it renames nothing.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub(super) fn renamed(&self, field: Field) -> Option<&str> {
        self.0.iter().find(|(mapped, _)| *mapped == field).map(|(_, column)| column.as_str())
    }

    /// Whether the column with this name holds the field.
    pub(super) fn holds(&self, column: &str, field: Field) -> bool {
        same_name(column, self.renamed(field).unwrap_or(field.column()))
    }
}

/// Case, spaces and joining marks do not tell names apart: `First Seen` is `first_seen`.
fn same_name(one: &str, other: &str) -> bool {
    fn letters(name: &str) -> impl Iterator<Item = char> {
        name.chars().filter(|&c| !c.is_whitespace() && c != '_' && c != '-').flat_map(char::to_lowercase)
    }
    one == other || letters(one).eq(letters(other))
}

impl FromStr for ColumnMap {
    type Err = InvalidOption;

    fn from_str(text: &str) -> Result<Self, InvalidOption> {
        let fields = || Field::OF_EVENT.iter().chain(Field::OF_ARTICLE).copied();
        let mut map = Self::default();
        for pair in text.split(',') {
            let parts = pair.split_once('=').filter(|(_, column)| !column.trim().is_empty());
            let (name, column) = parts.ok_or_else(|| InvalidOption::new(pair, "of the form FIELD=COLUMN"))?;
            let field = fields().find(|field| same_name(name, field.name())).ok_or_else(|| {
                let names: Vec<_> = fields().map(Field::name).collect();
                InvalidOption::new(name, format!("a field: use {}", names.join(", ")))
            })?;
            if map.renamed(field).is_some() {
                return Err(InvalidOption::new(pair, "the only column given for its field"));
            }
            map.0.push((field, column.trim().into()));
        }
        Ok(map)
    }
}
