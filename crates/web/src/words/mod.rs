//! What the reader's pages say, in each language. Templates know it as `t`.

mod choosing;
mod feed_errors;
mod frame;
mod model;
mod reading;
mod time;

pub use self::feed_errors::feed_error;
use crate::language::Language;

#[derive(Clone, Copy)]
pub struct Words(pub Language);
