//! What the reader's pages say, in each language. Templates know it as `t`.

mod choosing;
mod frame;
mod reading;
mod time;

use crate::language::Language;

#[derive(Clone, Copy)]
pub struct Words(pub Language);
