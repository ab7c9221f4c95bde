//! Files and public data sets to records, and a log back to files.
//!
//! A [`Source`] streams [`Record`]s in bounded memory and can be read any number of times, so an
//! importer can check everything before it writes anything. A [`LogWriter`] goes the other way.
//!
//! ```no_run
//! use newsvane_ingest::{Error, Options, Record, Source};
//!
//! let mut events = 0;
//! let source = Source::open(["logs/march"], &Options::default())?;
//! let summary = source.read(|record| {
//!     events += usize::from(matches!(record, Record::Event(_)));
//!     Ok::<_, Error>(())
//! })?;
//! summary.notices.iter().for_each(|notice| eprintln!("{notice}"));
//! # Ok::<_, Error>(())
//! ```

mod datasets;
mod error;
mod input;
pub mod limits;
mod log;
mod notice;
mod options;
mod pass;
mod plain;
mod record;
mod source;
mod syntax;

pub use datasets::read_opml;
pub use error::{Error, Place, Problem};
pub use input::Progress;
pub use log::{ColumnMap, LogWriter};
pub use notice::Notice;
pub use options::{DateOrder, Encoding, Format, InvalidOption, Options, Zone};
pub use plain::{is_plain_text, read_lines, read_objects};
pub use record::{Judgement, Labels, Provenance, Record, State};
pub use source::{Source, Summary};
