//! Reads real files through the public API. Every sample is made up.

mod datasets;
mod ebnerd;
mod limits;
mod log;
mod noise;
mod properties;
mod saved;
mod support;
