//! The crate through its public interface.

mod fitting;
mod model;
mod planted;
