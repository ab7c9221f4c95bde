//! The durable log of articles, events and choices, from which everything else is derived.
//!
//! [`Store::write`] runs a transaction and [`Store::read`] gives a consistent [`View`]. Every write
//! also appends to a change log. State held in memory is built by a replay of articles and events, and kept up by
//! [`View::follow`], whichever process made the write.
//!
//! The rules live in those types. A database supplies only the row operations of each `tables.rs`.

mod bulk;
mod change;
mod codes;
mod dating;
mod embeddings;
mod erasure;
mod error;
mod faults;
mod feeds;
mod format_2;
mod group_commit;
mod location;
mod postgres;
mod presence;
mod scan;
mod sealed;
mod snapshot;
mod sqlite;
mod store;
mod tables;
mod view;
mod writer;

pub use bulk::Bulk;
pub use change::{EventMark, Position, Update};
pub use dating::Dating;
pub use embeddings::{Space, Waiting};
pub use erasure::{ERASURE_DAYS, Erasure, Pass, Remains, Tombstone};
pub use error::{Error, Result};
pub use faults::{Failure, Faults, FaultyArticle};
pub use feeds::{Feed, Seen, Subscription, Which};
pub use location::Location;
pub use postgres::PostgresUrl;
pub use presence::{Presence, REPLAYING, SERVING};
pub use scan::ScanCursor;
pub use sealed::{Hashed, Sealing, Unsealing};
pub use snapshot::SavingTurn;
pub use store::Store;
pub use view::{Choice, View};
pub use writer::{Arrival, Writer};
