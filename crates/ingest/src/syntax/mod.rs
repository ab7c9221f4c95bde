//! How text is cut into records and values, whatever they mean.

mod calendar;
mod decimals;
pub mod json;
mod lines;
pub mod list;
pub mod markup;
pub mod parquet;
pub mod spreadsheet;
mod table;

pub use calendar::{Calendar, fixed_zone};
pub use decimals::Decimals;
pub use lines::Lines;
pub use table::{Cells, Splitter};
