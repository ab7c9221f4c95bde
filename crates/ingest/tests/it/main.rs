//! Reads real files through the public API. Every sample is made up.

mod log;
mod support;
