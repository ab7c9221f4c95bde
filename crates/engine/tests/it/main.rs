//! The engine through its public interface.
#![allow(clippy::unwrap_used)]

mod arranging;
mod contract;
mod crowd;
mod interests;
mod learning;
mod memory;
mod paging;
mod publishing;
mod site;
mod topics;
