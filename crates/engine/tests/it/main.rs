//! The engine through its public interface.
#![allow(clippy::unwrap_used)]

mod click_rate;
mod contract;
mod crowd;
mod feeds;
mod forgetting;
mod formats;
mod interests;
mod interleaving;
mod learning;
mod log;
mod meaning;
mod memory;
mod muting;
mod paging;
mod publishing;
mod reranking;
mod site;
mod times;
mod topics;
