//! What the reader's pages say, in each language. Templates know it as `t`.

mod frame;

use crate::language::Language;

#[derive(Clone, Copy)]
pub struct Words(pub Language);
