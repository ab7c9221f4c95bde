use std::fmt;
use std::sync::Arc;

use newsvane_records::Preferences;
use quick_cache::sync::Cache;
use quick_cache::{OptionsBuilder, Weighter};

use super::Derived;
use crate::readers::ReaderKey;

const CAPACITY_BYTES: u64 = 48 << 20;
/// Few, because a taste must fit in one, and a keen reader's takes megabytes.
const SHARDS: usize = 2;

/// What has been worked out about recent readers. It is never a list, only what lists are computed from.
pub(crate) struct Tastes(Cache<ReaderKey, Arc<Derived>, BySize>);

/// Everything that a taste is a function of.
#[derive(Debug)]
pub(super) struct Stamp {
    pub reader_revision: u64,
    pub catalogue_version: u64,
    pub preferences: Preferences,
}

#[derive(Clone)]
struct BySize;

impl Weighter<ReaderKey, Arc<Derived>> for BySize {
    fn weight(&self, _: &ReaderKey, derived: &Arc<Derived>) -> u64 {
        derived.expected_bytes as u64
    }
}

impl Tastes {
    pub fn forget(&self, key: ReaderKey) {
        self.0.remove(&key);
    }

    pub(super) fn get(
        &self,
        key: ReaderKey,
        is_current: impl Fn(&Stamp) -> bool,
        derive: impl FnOnce() -> Derived,
    ) -> Arc<Derived> {
        self.0.get(&key).filter(|derived| is_current(&derived.stamp)).unwrap_or_else(|| {
            let derived = Arc::new(derive());
            self.0.insert(key, Arc::clone(&derived));
            derived
        })
    }
}

impl Default for Tastes {
    fn default() -> Self {
        let mut options = OptionsBuilder::new();
        options.shards(SHARDS).estimated_items_capacity(4_096).weight_capacity(CAPACITY_BYTES);
        let options = options.build().expect("both capacities are given");
        Self(Cache::with_options(options, BySize, Default::default(), Default::default()))
    }
}

impl fmt::Debug for Tastes {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Tastes({})", self.0.len())
    }
}
