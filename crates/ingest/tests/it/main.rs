//! Reads real files through the public API. Every sample is made up.

mod datasets;
mod ebnerd;
mod log;
mod support;
